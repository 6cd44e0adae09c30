//! Cargo and its subcommands.

use super::prelude::*;

/// Adds the options that each of Cargo's commands takes.
fn with_cargo_options(row: Row) -> Row {
    row.with(Neutral, "-q -v --color= --locked --frozen --offline")
        .with(Selecting, "--config= -Z= --manifest-path=")
}

/// Adds the options of each Cargo command that builds.
fn with_build_options(row: Row) -> Row {
    with_cargo_options(row)
        .with(
            Neutral,
            "-- -j= --jobs= -r --release --target-dir= --message-format= --keep-going",
        )
        .with(Widening, "--workspace --all --all-features")
        .with(
            Selecting,
            "-p= --package= --exclude= -F= --features= --no-default-features",
        )
        .with(
            Selecting,
            "--lib --bins --bin= --tests --test= --examples --example=",
        )
        .with(Selecting, "--benches --bench= --target= --profile=")
}

pub fn rows() -> Vec<Row> {
    vec![
        with_cargo_options(row(Parent, "cargo"))
            .with(Neutral, "+*")
            .with(Folder, "-C=")
            .with(Info, "-V")
            .example("cargo +stable -q test", "tests"),
        with_build_options(row(TestRunner, "cargo test"))
            .aliases(&["cargo t"])
            .with(
                Neutral,
                "--no-fail-fast --nocapture --no-capture --show-output --format=",
            )
            .with(Neutral, "--test-threads=")
            .with(Widening, "--include-ignored")
            // `--all-targets` leaves out the doctests.
            .with(
                Selecting,
                "--all-targets --doc --ignored --exact --skip= --exclude-should-panic",
            )
            .with(NoRun, "--no-run --list --unit-graph")
            .example("cargo test --workspace -- --test-threads 1", "tests")
            .example("cargo test --all-targets", "some tests")
            .example("cargo test .", "some tests")
            .example("cargo test -- --list", "no run"),
        row(Parent, "cargo nextest").example("cargo nextest self", "unknown self"),
        with_build_options(row(TestRunner, "cargo nextest run"))
            .aliases(&["cargo nextest r"])
            .with(
                Neutral,
                "--fail-fast --no-fail-fast --max-fail= --no-capture --nocapture",
            )
            .with(
                Neutral,
                "--test-threads= --build-jobs= --cargo-quiet --hide-progress-bar",
            )
            .with(
                Neutral,
                "--status-level= --final-status-level= --failure-output=",
            )
            .with(Neutral, "--success-output= --show-progress=")
            .with(
                Widening,
                "--all-targets --ignore-default-filter --run-ignored=all",
            )
            .with(
                Selecting,
                "-E= --filterset= --partition= -P= --run-ignored= --retries=",
            )
            .with(Selecting, "--no-tests= -R= --rerun= --exact --skip=")
            .with(NoRun, "--no-run")
            .example("cargo nextest run --no-fail-fast", "tests")
            .example("cargo nextest run -E a", "some tests"),
        with_build_options(row(Harmless, "cargo: check, c, build, b"))
            .with(Widening, "--all-targets")
            .example("cargo check --all-targets", "harmless"),
        with_build_options(row(Harmless, "cargo clippy"))
            .with(Widening, "--all-targets -D= --deny= -W= --warn=")
            .with(
                Selecting,
                "-A= --allow= --no-deps --allow-dirty --allow-staged",
            )
            .with(Makes(Rewriter), "--fix")
            .and(NoFileOperands)
            .example("cargo clippy -- -D warnings", "harmless")
            .example("cargo clippy --fix", "unknown ."),
        with_build_options(row(Harmless, "cargo doc"))
            .with(Neutral, "--no-deps")
            .example("cargo doc --no-deps", "harmless"),
        row(
            Harmless,
            "cargo: tree, metadata, version, search, info, clean, nextest list",
        )
        .example("cargo tree", "harmless"),
        row(Rewriter, "cargo: fmt, fix")
            .with(Neutral, "-- -q -v --color= --message-format=")
            .with(Widening, "--all")
            .with(Makes(Harmless), "--check")
            .and(NoFileOperands)
            .example("cargo fmt", "unknown .")
            .example("cargo fmt --all -- --check", "harmless"),
        row(Rewriter, "rustfmt")
            .with(Selecting, "--edition= --config= --config-path=")
            .with(Makes(Harmless), "--check")
            .example("rustfmt a.rs", "unknown a.rs"),
        row(Parent, "cargo insta").example("cargo insta reject", "unknown reject"),
        row(Rewriter, "cargo insta: accept, approve, review")
            .and(NoFileOperands)
            .example("cargo insta accept", "unknown ."),
        with_build_options(row(Unknown, "cargo insta test"))
            .with(
                Makes(Rewriter),
                "--accept --accept-unseen --review --force-update-snapshots",
            )
            .with(Makes(Rewriter), "--unreferenced=delete --unreferenced=auto")
            .and(NoFileOperands)
            .example("cargo insta test --accept", "unknown ."),
        row(Harmless, "cargo insta: pending-snapshots, show")
            .example("cargo insta pending-snapshots", "harmless"),
        row(Sparing, "cargo install").example("cargo install --path .", "sparing"),
    ]
}
