//! Tests of the preprocessor, through its text output.

mod conditionals;
mod includes;
mod macros;
mod pragmas;

use glass_preprocess::{LineMarkers, Options, Output, Purpose, preprocess};
use glass_source::{Diagnostics, SourceMap};
use pretty_assertions::assert_eq;

struct Run {
    output: Output,
    sources: SourceMap,
    messages: Vec<String>,
}

impl Run {
    fn new(name: &str, source: &str, options: &Options) -> Run {
        let (mut sources, mut diagnostics) = (SourceMap::new(), Diagnostics::default());
        let file = sources.add_file(name, source);
        let output = preprocess(file, options, &mut sources, &mut diagnostics);
        let messages = diagnostics.iter().map(|it| it.message.clone()).collect();
        Run { output, sources, messages }
    }

    fn text(&self, markers: LineMarkers) -> String {
        String::from_utf8(self.output.text(&self.sources, markers)).unwrap()
    }

    /// The text on one line.
    fn words(&self) -> String {
        assert_eq!(self.messages, [""; 0]);
        self.text(LineMarkers::Omit).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn printing() -> Options {
    Options { purpose: Purpose::Print, ..Options::default() }
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(Run::new("main.c", source, &printing()).words(), expected);
}

#[track_caller]
fn check_message(source: &str, expected: &str) {
    assert_eq!(Run::new("main.c", source, &Options::default()).messages, [expected]);
}
