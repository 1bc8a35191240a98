//! Carrying each module's description for the debugger over into the joined module.

use glass_source::Symbol;
use glass_ssa::debug::{DebugInfo, Home, Length, Type, TypeId, Variable};

/// Follows the renaming of a module's private symbols.
pub fn rename(info: &mut DebugInfo, new_name: &impl Fn(Symbol) -> Symbol) {
    for function in &mut info.functions {
        function.symbol = new_name(function.symbol);
    }
    for_each_variable(info, |variable| {
        if let Home::Global(name) = &mut variable.home {
            *name = new_name(*name);
        }
    });
    for ty in &mut info.types {
        if let Type::Array(_, Length::Computed { function, .. }) = ty {
            *function = new_name(*function);
        }
    }
}

/// Adds `part` to `whole`. Its types go after those that are there, and so get new ids.
pub fn append(whole: &mut DebugInfo, mut part: DebugInfo) {
    let shift = |id: &mut TypeId| *id += whole.types.len();
    for ty in &mut part.types {
        match ty {
            Type::Void | Type::Base { .. } => {}
            Type::Pointer(id) | Type::Named(_, id) | Type::Qualified(_, id) => shift(id),
            Type::Array(id, _) | Type::Enum { underlying: id, .. } => shift(id),
            Type::Record { members, .. } => members.iter_mut().for_each(|it| shift(&mut it.ty)),
            Type::Function { result, parameters, .. } => {
                parameters.iter_mut().flatten().chain([result]).for_each(shift);
            }
        }
    }
    part.functions.iter_mut().for_each(|function| shift(&mut function.result));
    for_each_variable(&mut part, |variable| shift(&mut variable.ty));

    whole.language = part.language;
    whole.types.extend(part.types);
    whole.variables.extend(part.variables);
    whole.functions.extend(part.functions);
}

fn for_each_variable(info: &mut DebugInfo, mut visit: impl FnMut(&mut Variable)) {
    info.variables.iter_mut().for_each(&mut visit);
    for function in &mut info.functions {
        function.parameters.iter_mut().for_each(&mut visit);
        let mut scopes = vec![&mut function.body];
        while let Some(scope) = scopes.pop() {
            scope.variables.iter_mut().for_each(&mut visit);
            scopes.extend(&mut scope.inner);
        }
    }
}
