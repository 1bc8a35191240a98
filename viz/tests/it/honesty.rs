//! A picture shows what is so, and says what it leaves out.

use glass_viz::{Kind, Request, render_svg};

use crate::geometry::tops;
use crate::{SUM, after, draw};

const MIX: &str = "long mix(long a, long b, long c) {
    long sum = a + b;
    return (sum * c - a) ^ sum;
}";

#[track_caller]
fn assert_says(dot: &str, wanted: &str) {
    assert!(dot.contains(wanted), "`{wanted}` is not in {dot}");
}

/// The line that describes a box.
fn box_of<'a>(dot: &'a str, id: &str) -> &'a str {
    dot.lines().find(|line| line.contains(&format!("[id=\"{id}\""))).unwrap()
}

fn arrow_ends(dot: &str) -> impl Iterator<Item = (&str, &str)> {
    dot.lines().filter_map(|line| line.trim().split(" [").next()?.split_once(" -> "))
}

#[test]
fn a_value_that_needs_no_register_still_has_a_box() {
    let dot = draw(MIX, Request::new(Kind::Interference));
    assert_eq!(dot.matches("[id=").count(), 7);
    assert_says(box_of(&dot, "r1"), "via %rsi");
    assert_says(&dot, "A faint value");
}

#[test]
fn values_that_interfere_never_have_one_colour() {
    for line in [None, Some(9), Some(28), Some(40)] {
        let request = Request { focus: line, ..Request::new(Kind::Interference) };
        let dot = draw(include_str!("machine.c"), request);
        let colour = |id| box_of(&dot, id).split("bgcolor=\"").nth(2).unwrap().split('"').next();
        assert!(arrow_ends(&dot).count() > 20);
        for (a, b) in arrow_ends(&dot) {
            assert!(colour(a) != colour(b) || colour(a) == Some("white"), "{a} and {b} in {dot}");
        }
    }
}

#[test]
fn a_branch_has_one_arrow_to_each_region() {
    let dot = draw(SUM, after(Kind::ProgramDependence, "mem2reg"));
    assert_eq!(dot.matches("class=\"region\"").count(), 4);
    assert_eq!(arrow_ends(&dot).filter(|(_, to)| to.starts_with("region")).count(), 2);
    assert_says(&dot, "always<br/>again if v");
}

#[test]
fn a_syntax_tree_has_its_children_from_top_to_bottom() {
    let (machine, thirty) = (include_str!("machine.c"), include_str!("thirty-lines.c"));
    for program in [SUM, machine, &format!("{SUM}\n{MIX}\n{thirty}")] {
        let dot = draw(program, Request::new(Kind::Ast));
        let tops = tops(&render_svg(&dot).unwrap());
        let arrows: Vec<_> = arrow_ends(&dot).collect();
        assert!(arrows.len() > 30);
        for pair in arrows.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            assert!(tops[pair[0].1] < tops[pair[1].1], "{pair:?} in {dot}");
        }
    }
}

#[test]
fn operands_are_numbered_where_their_order_matters() {
    let dot = draw(MIX, Request::new(Kind::Dag));
    let numbered = dot.lines().filter(|line| line.contains(" -> ") && line.contains("label"));
    let [first, second] = numbered.collect::<Vec<_>>()[..] else { panic!("{dot}") };
    assert_says(first, "1st");
    assert_says(second, "2nd");
    assert_says(box_of(&dot, arrow_ends(second).next().unwrap().1), "a.0 = param");
}

#[test]
fn what_is_left_out_is_named() {
    let two = "static int one(void) { return 1; } int f(void) { return one(); } void g(void) {}";
    assert_says(&draw(two, Request::new(Kind::Cfg)), "Not drawn (inlined or unused): one");
    assert_says(&draw(two, Request::new(Kind::Interference)), "1 more function is left out");

    let unreachable = "func @f() {\nb0:\n  return\nnever.1:\n  return\n}";
    for kind in [Kind::Dominators, Kind::ControlDependence, Kind::Dag, Kind::Loops] {
        assert_says(&draw(unreachable, after(kind, "lower")), "Not drawn (unreachable)");
    }

    let long = format!("void g(void); void f(void) {{ {} }}", "g();".repeat(99));
    assert_says(&draw(&long, Request::new(Kind::Dag)), "first 80 of 100 instructions");
    let dependences = draw(&long, Request::new(Kind::ProgramDependence));
    assert_says(&dependences, "first 60 of 100 instructions");
    assert_says(&dependences, "must wait for in memory is not drawn");
}

#[test]
fn a_brief_graph_gives_signs_to_whole_blocks() {
    let dot = draw(SUM, Request { is_brief: true, ..after(Kind::Cfg, "rotate") });
    assert_says(&dot, "+ added,  * changed");
    assert!(!dot.contains("phi"), "{dot}");
}

#[test]
fn a_loop_is_titled_by_its_source_at_every_stage() {
    let program = include_str!("thirty-lines.c");
    let titles = |request: Request| {
        let dot = draw(program, Request { is_brief: true, ..request });
        let lines = dot.lines().filter(|line| line.contains("[id=\"loop"));
        let text =
            lines.map(|line| line.split("Helvetica\">").nth(1).unwrap().split("</font").next());
        let mut titles: Vec<_> = text.map(|it| it.unwrap().replace("<br/>", " ")).collect();
        titles.sort();
        titles
    };
    let written = [
        "the for loop on line 21",
        "the for loop on line 29",
        "the for loop on line 4",
        "the while loop on line 23",
    ];
    assert_eq!(titles(after(Kind::Cfg, "lower")), written);
    assert_eq!(titles(after(Kind::Cfg, "rotate")), written);
    let finished = [
        written[0],
        written[2],
        "the plain form of the for loop on line 29",
        "the shorter vector form of the for loop on line 29",
        "the tail of the for loop on line 29",
        "the vector form of the for loop on line 29",
        written[3],
    ];
    assert_eq!(titles(Request::new(Kind::Cfg)), finished);
    assert_eq!(titles(Request::new(Kind::Lir)), finished);
    assert_says(&draw(program, Request::new(Kind::Loops)), written[3]);
}

#[test]
fn only_a_preheader_is_called_one() {
    let hoisted = "void f(int *a, int n, int k) { while (n--) a[n] = k * k; }";
    assert_eq!(draw(hoisted, after(Kind::Cfg, "licm")).matches("preheader").count(), 1);

    let dot = draw(include_str!("thirty-lines.c"), Request::new(Kind::Cfg));
    assert_says(&dot, "(preheader)");
    for line in dot.lines().filter(|line| line.contains("preheader")) {
        assert!(line.contains("(preheader)") && line.contains("jump "), "{line}");
    }
}
