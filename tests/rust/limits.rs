//! Input at a limit works, and input just past it is refused.

use cuelight::{Code, ErrorKind, Source, State, limits};

use crate::common::{self, block, report, start};

#[track_caller]
fn check(limit: usize, script: impl Fn(usize) -> String) {
    assert_eq!(report(script(limit)).diagnostics, []);
    for size in [limit + 1, limit * 20] {
        assert_eq!(
            report(script(size)).diagnostics.first().map(|found| found.code),
            Some(Code::Limit)
        );
    }
}

#[test]
fn the_compiler_refuses_what_is_too_large() {
    check(limits::NESTING, |depth| {
        block(&("<if test='true'>".repeat(depth - 1) + &"</if>".repeat(depth - 1)))
    });
    check(limits::ATTRIBUTES, |count| {
        block(&format!("<say {}/>", (0..count).map(|n| format!("a:b{n}='' ")).collect::<String>()))
    });
    check(limits::TEXT_BYTES, |length| block(&format!("<say>{}</say>", "x".repeat(length))));
    check(limits::TEXT_BYTES, |length| {
        block(&format!("<say who='{}'/>", "x".repeat(length - "say who=''".len())))
    });
    check(limits::NODE_VALUES, |count| block(&format!("<say>{}</say>", "{1}".repeat(count))));
    check(limits::EXPRESSION_NESTING, |depth| {
        block(&format!("<say>{{{}1{}}}</say>", "(".repeat(depth), ")".repeat(depth)))
    });
    check(limits::EXPRESSION_NESTING, |depth| {
        block(&format!("<say if='{}true'/>", "not ".repeat(depth)))
    });
    check(limits::EXTENDS, |ancestors| {
        let chain: String =
            (0..ancestors).map(|n| format!("<feature id='{}' extends='{n}'/>", n + 1)).collect();
        format!("<experiences><feature id='0'/>{chain}</experiences>")
    });
    check(limits::OPTIONS, |count| {
        block(&format!("<choice>{}</choice>", "<option text='x'/>".repeat(count)))
    });
}

#[test]
fn too_much_xml_is_refused_unread() {
    let part = vec![0; limits::SOURCE_BYTES / 16 + 1];
    let report = cuelight::compile((0..16).map(|_| Source::new("huge.xml", &part[..])));
    assert_eq!(
        report.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(),
        [Code::Limit]
    );
}

#[test]
fn a_default_cannot_be_multiplied_past_the_size_of_a_block() {
    let command = format!(
        "<command name='c'><param name='p' default='{}'/></command>",
        "x".repeat(1_000_000)
    );
    assert_eq!(report(command + &block(&"<c/>".repeat(100_000))).diagnostics[0].code, Code::Limit);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    for fault in
        ["<", "<a '", "&", "</b>", "<sey/>", "\u{1}", "<goto block='z'/>", "<say>{x}</say>"]
    {
        let diagnostics = report(block(&fault.repeat(200_000))).diagnostics;
        assert_eq!(diagnostics.len(), limits::DIAGNOSTICS + 1, "{fault}");
    }
}

fn failure(xml: &str) -> String {
    let error = common::play(&common::pack(xml), 0, usize::MAX, |_| 0, |_| {}).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Script);
    error.to_string()
}

#[test]
fn a_step_that_never_ends_fails_and_names_its_loop() {
    let xml = "<command name='t'/><block id='in'><goto block='a'/></block>\n<block id='a'><t/><goto block='b'/></block><block id='b'><goto block='a'/></block>";
    let message = failure(xml);
    assert!(
        message.starts_with("test.xml:2: ")
            && message.ends_with("in a loop through blocks `a`, `b`"),
        "{message}"
    );
    assert!(failure(&block("<call block='a'/>")).ends_with("more than 1024 deep, in block `a`"));
}

#[test]
fn a_long_loop_that_ends_or_suspends_is_fine() {
    for (laps, pause) in [(50_000, ""), (400_000, "<suspend/>")] {
        let xml = format!(
            "<var name='n' value='0'/>{}",
            block(&format!("{pause}<set var='n' to='n + 1'/><goto block='a' if='n lt {laps}'/>"))
        );
        assert_eq!(common::play(&common::pack(xml), 0, usize::MAX, |_| 0, |_| {}), Ok(State::Exit));
    }
}

#[test]
fn a_string_cannot_grow_without_end() {
    assert!(
        failure(&format!(
            "<var name='s' value='x'/>{}",
            block("<set var='s' to='s + s'/><goto block='a'/>")
        ))
        .contains("grew past")
    );
}

#[test]
fn tickets_are_limited() {
    let (mut stage, runner) = start(&block(""));
    assert_eq!(std::iter::from_fn(|| stage.suspend(runner).ok()).count(), limits::SUSPENSIONS);
}

#[test]
fn the_deepest_script_compiles_and_runs_on_a_small_stack() {
    let expression =
        "abs(".repeat(limits::EXPRESSION_NESTING) + "1" + &")".repeat(limits::EXPRESSION_NESTING);
    let depth = limits::NESTING - 2;
    let xml = block(&format!(
        "{}<say>{{{expression}}}</say>{}",
        "<if test='true'>".repeat(depth),
        "</if>".repeat(depth)
    ));
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        let (mut stage, runner) = start(&xml);
        common::expect(&mut stage, runner, "1", State::Next);
    });
    thread.unwrap().join().unwrap();
}
