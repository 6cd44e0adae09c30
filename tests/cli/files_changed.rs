//! The field `files_changed`.

use crate::fixtures;
use crate::harness::{on_fixture, run};
use crate::steps::{assert_gate, on_steps};

#[test]
fn it_lists_what_file_tools_the_shell_and_the_clis_diff_changed() {
    let edits = [
        "2.1.358/shell-edits-with-diff",
        "2.1.358/listing-edits-and-commit",
    ];
    assert_eq!(
        run("-g files_changed", &fixtures::log(&edits)).stdout,
        r#"["CHANGES.md","cart.py","old.py","report.ipynb","tax.py","tests/test_cart.py"]"#
            .to_owned()
            + "\n"
    );
    let steps = "cd a ;; mv b ../c > /tmp/log ;; -touch d ;; !touch e ;; Write:/etc/f ;; touch ~/g";
    assert_eq!(
        on_steps("-g files_changed", steps).stdout,
        "[\"/etc/f\",\"a/b\",\"c\",\"~/g\"]\n"
    );
    assert_eq!(
        on_fixture("-g files_changed", "plain-json.json").outcome(),
        (1, "")
    );
}

#[test]
fn an_empty_list_proves_a_run_read_only() {
    assert_gate(
        "--require files_changed=[]",
        &["git diff main | head > /tmp/a ;; -grep a b ;; -Edit:a ;; !rm a"],
        &[
            ("does not hold", &["touch a"]),
            (
                "is in doubt",
                &[
                    "./a.sh",
                    "-touch a",
                    "?Edit:a",
                    "rm $a",
                    "ls '",
                    "mcp__a__b:c",
                ],
            ),
        ],
    );
    let nested = on_fixture(
        "--require files_changed=[]",
        "2.1.358/nested-subagent-fails",
    );
    assert!(
        nested.code == 1 && nested.stderr.contains("--forward-subagent-text"),
        "{nested}"
    );
}

#[test]
fn a_list_that_is_not_empty_proves_progress_even_if_there_may_be_more() {
    assert_gate(
        "--require files_changed!=[]",
        &["./a.sh; touch a"],
        &[
            ("files_changed is []", &["ls"]),
            ("is in doubt", &["./a.sh"]),
        ],
    );
}

#[test]
fn a_failure_names_no_file() {
    let ran = on_steps("--require files_changed=[]", "touch hunter2");
    assert!(ran.code == 1 && !ran.stderr.contains("hunter2"), "{ran}");
}
