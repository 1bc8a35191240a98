//! Every picture, of a small program, of an awkward one and of a big one.

mod geometry;
mod honesty;
mod overlaps;

use std::io::Write;
use std::process::Command;

use glass_compile::{Compilation, Language, Level, Options, Passes};
use glass_source::Symbol;
use glass_viz::{BLOCK_LIMIT, GUIDES, Guide, Kind, Recorder, Request, render_svg};

const SUM: &str = "int scale;
int sum(int *a, int n) {
    int total = 0, unused = n + 1;
    for (int i = 0; i < n; i++)
        if (a[i] > 0) total += a[i] * scale;
    return total;
}";

/// Text that is markup to somebody, in a literal, an instruction and a symbol.
const AWKWARD: &str = r#"int café(const char *) __asm__("a\\N<b>&amp;");
int naïve(int n) {
    __asm__ volatile("nop # \"\\G\" </td> ]> \t");
    return n ? café("\"quoted\" \\N </script> <!-- 日本語") : '\\'; /* </script> */
}"#;

/// Lends `look` the film of compiling `program` at -O2.
fn filming<T>(
    program: &str,
    function: Option<&str>,
    look: impl FnOnce(&Recorder, &Compilation) -> T,
) -> T {
    let (options, recorder) =
        (Options::at_level(Level::O2), Recorder::new(function.map(Symbol::intern)));
    let mut compilation = Compilation::new(&options, &recorder);
    let file = compilation.add_source("a.c", program);
    let language = if program.starts_with("func @") { Language::Ssa } else { Language::C };
    let compiled = compilation.compile(file, language);
    assert!(compiled.is_ok(), "{}", compilation.diagnostics.render(compilation.sources()));
    look(&recorder, &compilation)
}

fn draw(program: &str, request: Request) -> String {
    filming(program, None, |it, compilation| {
        it.film().graph(&request, compilation.sources()).unwrap()
    })
}

fn after(kind: Kind, moment: &str) -> Request {
    Request { after: Some(moment.parse().unwrap()), ..Request::new(kind) }
}

fn every_graph(program: &str) -> Vec<String> {
    let draw = |it: &Recorder, compilation: &Compilation| {
        Kind::NAMED
            .map(|(_, kind)| it.film().graph(&Request::new(kind), compilation.sources()).unwrap())
    };
    filming(program, None, draw).into()
}

/// The arrows of a graph, by the titles of their boxes less any number.
fn arrows(dot: &str) -> Vec<String> {
    let title = |id: &str| {
        let line = dot.lines().find(|line| line.contains(&format!("[id=\"{id}\""))).unwrap();
        let title = line.split("</font>").next().unwrap().trim_end_matches("</b>");
        title
            .rsplit('>')
            .next()
            .unwrap()
            .trim_end_matches(|it: char| it.is_ascii_digit())
            .trim_end_matches('.')
    };
    let ends = dot.lines().filter_map(|line| line.trim().split(" [").next()?.split_once(" -> "));
    ends.map(|(from, to)| format!("{} > {}", title(from), title(to))).collect()
}

#[track_caller]
fn assert_arrows(dot: &str, present: &[&str], absent: &[&str]) {
    let arrows = arrows(dot);
    let has = |arrow: &&str| arrows.iter().any(|it| it == arrow);
    assert!(present.iter().all(has) && !absent.iter().any(has), "{arrows:#?}");
}

#[test]
fn every_kind_renders() {
    for dot in every_graph(SUM).iter().chain(&every_graph(AWKWARD)) {
        assert!(render_svg(dot).unwrap().contains("font-family=\"Courier"), "{dot}");
    }
}

#[test]
#[ignore = "needs Graphviz's dot"]
fn real_graphviz_reads_every_kind_without_complaint() {
    for dot in every_graph(SUM).iter().chain(&every_graph(AWKWARD)) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(dot.as_bytes()).unwrap();
        let output = Command::new("dot").arg("-Tsvg").arg(file.path()).output().unwrap();
        assert_eq!(
            (output.status.success(), &*String::from_utf8_lossy(&output.stderr)),
            (true, ""),
            "{dot}"
        );
        let has_literal = |svg: &str| svg.contains(r"\\N &lt;/script&gt;");
        assert_eq!(
            has_literal(&String::from_utf8_lossy(&output.stdout)),
            has_literal(&render_svg(dot).unwrap())
        );
    }
}

#[test]
fn the_trees_and_dependences_have_the_right_arrows() {
    let lowered = |kind| draw(SUM, after(kind, "lower"));
    assert_arrows(
        &lowered(Kind::Dominators),
        &["for.cond > for.end", "for.body > if.end"],
        &["if.then > if.end"],
    );
    assert_arrows(
        &lowered(Kind::PostDominators),
        &["exit > for.end", "if.end > for.body"],
        &["if.then > for.body"],
    );
    assert_arrows(
        &lowered(Kind::ControlDependence),
        &["start > for.end", "for.cond > for.cond", "for.body > if.then"],
        &["for.body > if.end"],
    );
    assert_eq!(arrows(&lowered(Kind::Loops)).len(), 1);
    assert!(lowered(Kind::ProgramDependence).contains("style=\"dotted\""));
}

#[test]
fn a_graph_after_a_pass_marks_what_the_pass_did() {
    let promoted = draw(SUM, after(Kind::Cfg, "mem2reg"));
    for wanted in
        ["+&#160;total.", "-&#160;store", "; dead", "true&#160;", "dashed", "class=\"loop\""]
    {
        assert!(promoted.contains(wanted), "{wanted} is not in {promoted}");
    }
    let hoisted = draw(
        "void f(int *a, int n, int k) { while (n--) a[n] = k * k; }",
        after(Kind::Cfg, "licm"),
    );
    assert!(hoisted.contains("moved here") && hoisted.contains("moved away"), "{hoisted}");
}

#[test]
fn the_call_graph_changes_with_inlining() {
    let program = "void out(void); static void leaf(void) { out(); } void top(void) { leaf(); }";
    assert_arrows(
        &draw(program, after(Kind::Calls, "lower")),
        &["top > leaf", "leaf > out"],
        &["top > out"],
    );
    assert_eq!(arrows(&draw(program, Request::new(Kind::Calls))), ["top > out"]);
}

#[test]
fn a_users_text_stays_text() {
    let tree = render_svg(&draw(AWKWARD, Request::new(Kind::Ast))).unwrap();
    assert!(
        tree.contains(r"\&quot;quoted\&quot; \\N &lt;/script&gt;") && tree.contains("日本語"),
        "{tree}"
    );
    let calls = render_svg(&draw(AWKWARD, Request::new(Kind::Calls))).unwrap();
    assert!(calls.contains(r"a\N&lt;b&gt;&amp;amp;") && calls.contains("naïve"), "{calls}");
    let page = filming(AWKWARD, None, |it, compilation| {
        it.film().page(None, compilation.sources()).unwrap()
    });
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
}

#[test]
fn a_big_function_is_drawn_in_part_and_says_so() {
    let tests: String = (0..200).map(|n| format!("if (g() == {n}) h({});\n", n + 1000)).collect();
    let program = format!("int g(void); void h(int); void f(void) {{\n{tests}}}");
    let dot = draw(&program, Request { focus: Some(152), ..Request::new(Kind::Cfg) });
    assert!(dot.contains(&format!("is shown: {BLOCK_LIMIT} of ")), "{dot}");
    assert!(dot.contains("i32 1150") && !dot.contains("i32 1001"), "{dot}");
    assert!(every_graph(&program).iter().all(|dot| dot.matches("[id=").count() < 6 * BLOCK_LIMIT));
}

#[test]
fn every_step_has_a_guide_that_names_a_chapter_of_the_book() {
    let contents = include_str!("../../../book/src/SUMMARY.md");
    let stages =
        ["source", "preprocess", "parse", "typeck", "lower", "select", "regalloc", "frame", "emit"];
    for step in Passes::all().map(|pass| pass.name).chain(stages) {
        assert!(GUIDES.contains_key(step), "viz/page/guide.txt lacks `{step}`");
    }
    for Guide { chapter, page, .. } in GUIDES.values() {
        let link = format!("[{chapter}]({page}.md)");
        assert!(contents.contains(&link), "the book has no chapter {link}");
    }
}

#[test]
fn the_page_of_a_function_of_thirty_lines_is_under_half_a_megabyte() {
    let program = include_str!("thirty-lines.c");
    let page =
        filming(program, None, |it, compilation| it.film().page(None, compilation.sources()));
    assert!(page.unwrap().len() < 500_000);
}

#[test]
fn the_dependences_of_a_nest_have_their_directions() {
    let program = "void f(int n, double *a, double *b) {
        for (int j = 0; j < n - 1; j++)
            for (int i = 1; i < n; i++) a[i * n + j] = a[(i - 1) * n + j + 1] + b[i];
    }";
    let dot = draw(program, Request::new(Kind::NestDependence));
    assert!(dot.contains("(&lt;, &gt;)") && dot.contains("may overlap"), "{dot}");
    assert!(!dot.contains("(=, ") && !dot.contains("each row ends"), "{dot}");
}
