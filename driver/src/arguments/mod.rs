//! Reading the command line.
//!
//! gcc's options follow no one convention: `-isystem DIR` is one option and not eight, `-O` takes a
//! value only if it touches, and `-I` takes one either way. So each option is a row of a table that
//! gives its shape, and an argument goes to the longest row that fits it.

mod debugging;
mod environment;
mod features;
mod machine;
mod reader;
mod table;
mod tuning;
mod value;
mod words;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use bstr::ByteSlice;
use glass_compile::{Level, Options, Profiling};
use glass_source::{SharedHost, closest_spelling};

use self::reader::Reader;
use self::table::Shape;
pub use self::table::help;
use crate::request::Request;

/// How many `@file`s one command may read, so that one which names itself is refused.
const RESPONSE_FILE_LIMIT: usize = 2000;

/// Reads the arguments that follow the command's name, and then the environment's variables.
/// The files that they name are those of `host`.
pub fn parse(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    variable: impl Fn(&str) -> Option<OsString>,
    host: SharedHost,
) -> Result<Request, String> {
    let options = Options { host, ..Options::default() };
    let mut request = read(options, arguments.into_iter().map(Into::into).collect())?.finish();
    environment::apply(&mut request, variable)?;
    Ok(request)
}

/// Applies to `options` the words that an object was compiled with.
pub fn apply_recorded(options: Options, words: &[&str]) -> Result<Request, String> {
    Ok(read(options, words.iter().map(OsString::from).collect())?.it)
}

fn read(options: Options, words: Vec<OsString>) -> Result<Reader, String> {
    let host = options.host.clone();
    let mut reader = Reader::default();
    reader.it.compile = options;
    reader.put_back(words);
    let mut response_files = 0;
    while let Some(word) = reader.pending.pop_front() {
        match word.as_encoded_bytes() {
            b"--" => reader.it.program_arguments.extend(reader.pending.drain(..)),
            [b'@', path @ ..] if host.kind(word.as_ref()).is_err() => {
                response_files += 1;
                if response_files > RESPONSE_FILE_LIMIT {
                    return Err(format!("`{}` names itself", word.display()));
                }
                reader.put_back(read_response_file(&path.to_path_lossy(), &host)?);
            }
            [b'-', _, ..] => read_option(&mut reader, &word)?,
            _ => reader.file(word.into())?,
        }
    }
    features::apply_ofast(&mut reader.it);
    let options = &mut reader.it.compile;
    if matches!(options.profiling, Profiling::Use(_)) && options.level >= Level::O2 {
        options.passes.start_from_profile();
    }
    Ok(reader)
}

fn read_option(reader: &mut Reader, word: &OsStr) -> Result<(), String> {
    let fitting = table::rows().filter_map(|row| Some((row, row.fit(word.as_encoded_bytes())?)));
    let Some((row, touching)) = fitting.max_by_key(|(row, _)| row.name.len()) else {
        return Err(unknown_option(&word.to_string_lossy()));
    };
    let value = match row.shape {
        Shape::Value(what) | Shape::Equals(what) if word == row.name => {
            reader.pending.pop_front().ok_or(format!("`{}` needs {what} after it", row.name))?
        }
        _ => touching.to_os_str_lossy().into(),
    };
    if matches!((row.name, row.shape), ("-f" | "-m" | "-O" | "-g", Shape::Touching(_))) {
        reader.it.code_options.push(word.to_string_lossy().into());
    }
    (row.apply)(reader, &value).map_err(|fault| format!("`{}`: {fault}", word.display()))
}

fn read_response_file(path: &Path, host: &SharedHost) -> Result<Vec<OsString>, String> {
    let unreadable = |cause| format!("cannot read options from `{}`: {cause}", path.display());
    let text = host.read_source(path).map_err(unreadable)?;
    Ok(words::split(&text).iter().map(|word| word.to_os_str_lossy().into()).collect())
}

fn unknown_option(argument: &str) -> String {
    let name = argument.split('=').next().unwrap_or_default();
    match closest_spelling(name, table::rows().map(|row| row.name)) {
        Some(near) => format!("there is no option `{argument}`; did you mean `{near}`?"),
        None => format!("there is no option `{argument}`; `--help` lists them"),
    }
}
