//! Edits keep a function valid and its behaviour the same, and the log hears of them.

use glass_source::Span;
use glass_ssa::{
    Block, Change, Detail, Edge, Fuel, Func, Module, Recording, Region, Remark, Value, observe,
    verify,
};
use pretty_assertions::assert_eq;

use crate::module;

const TRIANGLE: &str = "func @f(i32) -> i32 {
    b0:
      n.0 = param i32 0
      jump b1
    b1:
      i.2 = phi i32 [b0: 0], [b1: i.5]
      sum.3 = phi i32 [b0: 0], [b1: sum.4]
      sum.4 = add i32 sum.3, i.2
      i.5 = add i32 i.2, 1
      v6 = slt i32 i.5, n.0
      branch v6, b1, b2
    b2:
      v8 = add i32 sum.4, 0
      return v8
    }";

fn edited(edit: impl FnOnce(&mut Func)) -> Module {
    let mut module = module(TRIANGLE);
    edit(&mut module.funcs[0]);
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    for (n, sum) in [(1, 0), (2, 1), (10, 45)] {
        assert_eq!(observe(&module, "f", &[n]).outcome, Ok(vec![sum]), "{module}");
    }
    module
}

#[test]
fn splitting_and_merging_keep_phis_right() {
    let module = edited(|func| {
        func.split_edge(Edge::new(Block::new(1), 0));
        func.split_block(Value::new(5));
        func.merge_with_successor(Block::new(1));
        let incoming = func.incoming(Block::new(1)).to_vec();
        func.gather_edges(&incoming, None);
    });
    assert_eq!(module.funcs[0].blocks().count(), 5);
}

#[test]
fn a_copied_loop_body_is_repaired() {
    let module = edited(|func| {
        let copies = Region::capture(func, &[Block::new(1)]).paste(func);
        copies.enter(func, Edge::new(Block::new(0), 0));
        copies.repair_uses(func);
    });
    assert_eq!(module.funcs[0].blocks().count(), 4);
}

#[test]
fn the_log_files_edits_under_their_reason_until_fuel_runs_out() {
    edited(|func| {
        let fuel = Some(Fuel::new(1));
        func.start_recording(Recording { detail: Detail::Edits, sources: None, fuel });
        func.begin_pass("fold");
        let (add, sum) = (Value::new(8), Value::new(4));
        let reason = |func: &Func| Remark::new(format!("{} plus 0", func.describe(sum)));
        assert!(func.begin_rewrite("folded", Span::NONE, reason));
        func.replace(add, sum);
        assert!(!func.begin_rewrite("folded", Span::NONE, reason));

        let [entry] = &func.take_log()[..] else { panic!("one rewrite makes one entry") };
        assert_eq!(entry.remark.as_ref().unwrap().message, "`sum` plus 0");
        let [user, replaced] = &entry.edits[..] else { panic!("{:?}", entry.edits) };
        assert_eq!(user.after.as_ref().unwrap().text, "return sum.4");
        assert_eq!((replaced.value, replaced.change), (add, Change::Replaced(sum)));
    });
}

#[test]
fn splitting_the_entry_block_leaves_its_parameters_and_slots_in_it() {
    let text = "func @late(i32) -> i32 {
        b0:
          early = neg i32 1
          n = param i32 0
          place = slot size 4 align 4
          return n
        }";
    let mut module = glass_ssa::parse_module(text).unwrap();
    let func = &mut module.funcs[0];
    func.split_block(func.first(func.entry()).unwrap());
    assert_eq!(glass_ssa::verify(&module), Ok(()));
}
