//! JavaScript and TypeScript, with their package managers, test runners and linters.

use super::prelude::*;

pub fn rows() -> Vec<Row> {
    [
        npm(),
        pnpm(),
        yarn(),
        bun(),
        launchers(),
        runners(),
        linters(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Makes the row of a project's `test` script. That may start any runner, so a word is neutral only
/// if it is neutral or an error to each of Jest, Vitest and Mocha.
fn test_script(name: &str) -> Row {
    row(TestRunner, name)
        .with(
            Neutral,
            "-- --run --ci --watch=false --watchAll?false --no-watch --bail#",
        )
        .with(
            Neutral,
            "--runInBand --maxWorkers= --forceExit --detectOpenHandles --no-cache",
        )
        .with(
            Neutral,
            "--coverage? --no-coverage --color? --colors --no-color --no-colors",
        )
        .with(
            Neutral,
            "--silent? --reporter= --reporters= --testTimeout= --timeout=",
        )
        .with(
            Selecting,
            "-t= --testNamePattern= --testPathPattern= --testPathPatterns= -g= --grep=",
        )
        .with(
            Selecting,
            "--changed? --onlyChanged --shard= --project= --passWithNoTests",
        )
        .with(NoRun, "-v --listTests --list --showConfig --clearCache")
        .with(
            Makes(Rewriter),
            "-u --update? --updateSnapshot --update-snapshots?",
        )
        .and(LooseOptionNames)
}

/// Makes the rows of the scripts that projects commonly name for rewriting their files.
fn fixing_scripts(manager: &str) -> Vec<Row> {
    vec![
        row(
            Rewriter,
            &format!("{manager} run: format, fmt, fix, lint:fix, format:fix, format:write"),
        )
        .with(Neutral, "-- -s --silent")
        // The script runs all the same.
        .with(Selecting, "--dry-run")
        .example("{name} -s", "unknown ."),
        row(Unknown, &format!("{manager} run lint"))
            .with(Neutral, "-- -s --silent")
            .with(Makes(Rewriter), "--fix --write")
            .example("{name} -- --fix", "unknown ."),
    ]
}

fn npm() -> Vec<Row> {
    let with_options = |row: Row| {
        row.with(
            Neutral,
            "-s --silent -q --loglevel= --no-color --color? --no-progress",
        )
        .with(
            Neutral,
            "--no-audit --no-fund --offline --prefer-offline --registry=",
        )
        .with(Neutral, "--foreground-scripts")
        .with(
            Selecting,
            "-w= --workspace= --workspaces -ws --include-workspace-root",
        )
        .with(Selecting, "--global --if-present --ignore-scripts")
        .with(Folder, "--prefix= -C=")
        .with(Info, "-v")
    };
    let mut rows = vec![
        with_options(row(Parent, "npm"))
            .synonyms(&[("-g", "--global")])
            .example("npm --prefix a test", "tests; in a")
            .example("npm -v", "harmless; no run"),
        with_options(row(Parent, "npm run"))
            .aliases(&["npm run-script"])
            .with(Neutral, "--")
            .example("npm run -s build", "unknown build"),
        with_options(test_script("npm run test"))
            .aliases(&["npm test", "npm t", "npm tst"])
            .example("npm run test -s -- --watchAll=false", "tests")
            .example("npm run test -w a", "some tests")
            .example("npm run test -- -u", "unknown .")
            .example("npm run test -- --update-snapshot", "unknown ."),
        row(Unknown, "npm run start")
            .aliases(&["npm start"])
            .example("npm run start", "unknown"),
        with_options(row(Sparing, "npm install"))
            .aliases(&["npm i", "npm add"])
            .synonyms(&[("-g", "--global")])
            .example("npm install .", "sparing"),
        row(Sparing, "npm ci").example("npm ci", "sparing"),
        row(
            Harmless,
            "npm: ls, list, view, info, show, outdated, why, explain, root, prefix, whoami",
        )
        .example("npm ls", "harmless"),
        row(Harmless, "npm audit")
            .with(Makes(Unknown), "fix")
            .example("npm audit", "harmless")
            .example("npm audit fix", "unknown"),
        with_options(row(Wrapper, "npm exec"))
            .aliases(&["npm x", "npx"])
            .with(Neutral, "-y --yes --no --no-install -p= --package=")
            .and(RunsProjectCode)
            .example("npm exec -y -p a -- jest", "tests"),
    ];
    rows.extend(fixing_scripts("npm"));
    rows
}

fn pnpm() -> Vec<Row> {
    let with_options = |row: Row| {
        row.with(
            Neutral,
            "-s --silent --loglevel= --reporter= --color? --no-color --stream",
        )
        .with(
            Neutral,
            "--aggregate-output --parallel --workspace-concurrency=",
        )
        .with(
            Selecting,
            "-r --recursive -F= --filter= -w --workspace-root --if-present",
        )
        .with(Folder, "-C= --dir=")
        .with(Info, "-v")
    };
    let mut rows = vec![
        with_options(row(Parent, "pnpm"))
            .and(RunsScriptsByName)
            .example("pnpm --filter a test", "some tests")
            .example("pnpm jest", "tests"),
        with_options(row(Wrapper, "pnpm: run, exec, dlx"))
            .and(RunsProjectCode)
            .example("pnpm run -s jest", "tests"),
        with_options(test_script("pnpm run test"))
            .aliases(&["pnpm t"])
            .example("pnpm run test --run", "tests")
            .example("pnpm run test -v", "no run"),
        row(Sparing, "pnpm install")
            .aliases(&["pnpm i"])
            .example("pnpm install", "sparing"),
        row(
            Harmless,
            "pnpm: list, ls, ll, why, view, outdated, licenses, root, bin, whoami, help",
        )
        .example("pnpm list", "harmless"),
        // These subcommands are built in, and are not the project's scripts.
        row(
            Unknown,
            "pnpm: add, remove, rm, uninstall, update, up, upgrade, link, unlink, import",
        )
        .example("pnpm add a", "unknown a"),
        row(
            Unknown,
            "pnpm: publish, unpublish, deprecate, dist-tag, pack, deploy, version, login",
        )
        .example("pnpm publish", "unknown"),
        row(
            Unknown,
            "pnpm: audit, rebuild, prune, dedupe, fetch, patch, patch-commit, store, ci",
        )
        .example("pnpm audit", "unknown"),
        row(
            Unknown,
            "pnpm: init, create, config, set, pkg, env, setup, self-update, approve-builds",
        )
        .example("pnpm init", "unknown"),
    ];
    rows.extend(fixing_scripts("pnpm"));
    rows
}

fn yarn() -> Vec<Row> {
    let with_options = |row: Row| {
        row.with(
            Neutral,
            "-s --silent --non-interactive --offline --no-progress",
        )
        .with(Folder, "--cwd=")
        .with(Info, "-v")
    };
    let mut rows = vec![
        with_options(row(Parent, "yarn"))
            .and(RunsScriptsByName)
            .example("yarn -s test", "tests")
            .example("yarn jest", "tests")
            .example("yarn", "unknown"),
        with_options(row(Wrapper, "yarn: run, exec, dlx"))
            .and(RunsProjectCode)
            .example("yarn run jest", "tests"),
        with_options(test_script("yarn run test")).example("yarn run test --ci", "tests"),
        row(Sparing, "yarn install").example("yarn install", "sparing"),
        row(
            Harmless,
            "yarn: list, info, why, outdated, licenses, bin, versions, help",
        )
        .example("yarn list", "harmless"),
        // These subcommands are built in, and are not the project's scripts.
        row(
            Unknown,
            "yarn: add, remove, upgrade, up, link, unlink, import, global, dedupe, audit",
        )
        .example("yarn add a", "unknown a"),
        row(
            Unknown,
            "yarn: publish, npm, pack, version, tag, owner, access, login, node, plugin",
        )
        .example("yarn publish", "unknown"),
        row(
            Unknown,
            "yarn: init, create, config, set, cache, autoclean, workspace, workspaces",
        )
        .example("yarn init", "unknown"),
    ];
    rows.extend(fixing_scripts("yarn"));
    rows
}

fn bun() -> Vec<Row> {
    let with_options = |row: Row| {
        row.with(Neutral, "--silent --bun")
            .with(Selecting, "-F= --filter= --workspaces")
            .with(Folder, "--cwd=")
            .with(Info, "-v")
    };
    let mut rows = vec![
        with_options(row(Parent, "bun"))
            .and(RunsScriptsByName)
            .example("bun vitest", "tests"),
        with_options(row(Wrapper, "bun run"))
            .and(RunsProjectCode)
            .example("bun run a.ts b", "unknown b"),
        with_options(row(Wrapper, "bun x"))
            .aliases(&["bunx"])
            .and(RunsProjectCode)
            .example("bun x jest", "tests"),
        test_script("bun run test").example("bun run test --run", "tests"),
        row(TestRunner, "bun test")
            .with(
                Neutral,
                "--timeout= --bail? --coverage --coverage-reporter= --reporter= --dots",
            )
            .with(
                Neutral,
                "--only-failures --randomize --seed= --max-concurrency=",
            )
            .with(
                Selecting,
                "-t= --test-name-pattern= --only --changed? --shard= --retry=",
            )
            .with(Selecting, "--path-ignore-patterns= --pass-with-no-tests")
            .with(Makes(Rewriter), "-u --update-snapshots")
            .example("bun test --bail", "tests")
            .example("bun test -t a", "some tests"),
        row(Sparing, "bun install")
            .aliases(&["bun i"])
            .example("bun install", "sparing"),
        // These subcommands are built in, and are not the project's scripts.
        row(
            Unknown,
            "bun: add, remove, update, link, unlink, patch, pm, audit, outdated, publish",
        )
        .example("bun add a", "unknown a"),
        row(
            Unknown,
            "bun: build, init, create, upgrade, exec, repl, info, why",
        )
        .example("bun build a", "unknown a"),
    ];
    rows.extend(fixing_scripts("bun"));
    rows
}

fn launchers() -> Vec<Row> {
    vec![
        row(Interpreter, "node, tsx, ts-node")
            .with(
                Neutral,
                "--no-warnings --enable-source-maps --experimental-vm-modules",
            )
            .with(
                Neutral,
                "--experimental-strip-types --max-old-space-size? --input-type=",
            )
            .with(
                Neutral,
                "--test-reporter= --test-concurrency= --test-timeout=",
            )
            .with(Neutral, "--experimental-test-coverage")
            .with(Input, "-r= --require= --import= --loader= --env-file=")
            .with(
                Selecting,
                "--test-name-pattern= --test-skip-pattern= --test-only --test-shard=",
            )
            .with(Script, "-e= --eval= -p= --print=")
            .with(Makes(TestRunner), "--test")
            .with(Makes(Harmless), "-c --check")
            .with(Makes(Rewriter), "--test-update-snapshots")
            .with(Info, "-v")
            .example("node a.js b", "unknown b")
            .example("node --test a", "some tests")
            .example("node -v", "harmless; no run"),
        row(Wrapper, "cross-env")
            .and(RunsProjectCode)
            .example("cross-env CI=1 jest", "tests"),
        row(Wrapper, "c8, nyc")
            .with(Neutral, "-r= --reporter= --all")
            .and(RunsProjectCode)
            .example("c8 -r text mocha", "tests"),
    ]
}

fn runners() -> Vec<Row> {
    vec![
        row(TestRunner, "jest")
            .with(
                Neutral,
                ". -i --runInBand -w= --maxWorkers= -b# --bail# --ci --forceExit",
            )
            .with(
                Neutral,
                "--silent? --verbose? --color --colors --no-color --no-colors --json",
            )
            .with(
                Neutral,
                "--coverage? --no-coverage --collectCoverage? --coverageReporters=",
            )
            .with(
                Neutral,
                "--collectCoverageFrom= --reporters= --noStackTrace -e --expand",
            )
            .with(
                Neutral,
                "--detectOpenHandles --logHeapUsage --no-cache --no-watchman --all",
            )
            .with(
                Neutral,
                "--testTimeout= --randomize --seed= --watch?false --watchAll?false",
            )
            .with(
                Selecting,
                "-t= --testNamePattern= --testPathPattern= --testPathPatterns=",
            )
            .with(
                Selecting,
                "--testPathIgnorePatterns= --testMatch= --runTestsByPath --shard=",
            )
            .with(
                Selecting,
                "-o --onlyChanged -f --onlyFailures --lastCommit --changedSince=",
            )
            .with(
                Selecting,
                "--findRelatedTests -c= --config= --rootDir= --roots= --env=",
            )
            .with(
                Selecting,
                "--projects= --selectProjects= --ignoreProjects= --passWithNoTests",
            )
            .with(
                NoRun,
                "--listTests --collectTests --showConfig --clearCache",
            )
            .with(NoRun, "--testFailureExitCode=0")
            .with(Info, "-v")
            .with(Output, "--outputFile=")
            .with(Makes(Rewriter), "-u --updateSnapshot")
            .and(LooseOptionNames)
            .example("jest -i --coverage=false", "tests")
            .example("jest --run-in-band", "tests")
            .example("jest --update-snapshot", "unknown .")
            .example("jest -u Button", "unknown Button .")
            .example("jest -u src/a.test.js", "unknown src/a.test.js"),
        row(TestRunner, "vitest")
            .aliases(&["vitest run"])
            .with(
                Neutral,
                "run --run --watch?false --no-watch --reporter= --silent? --no-color",
            )
            .with(
                Neutral,
                "--coverage? --no-coverage --bail= --pool= --maxWorkers= --no-cache",
            )
            .with(
                Neutral,
                "--no-file-parallelism --testTimeout= --hookTimeout= --logHeapUsage",
            )
            .with(Neutral, "--hideSkippedTests")
            .with(Widening, "--typecheck")
            .with(
                Selecting,
                "related -t= --testNamePattern= --project= --dir= --exclude= --shard=",
            )
            .with(
                Selecting,
                "-c= --config= -r= --root= --changed? --tagsFilter= --retry= --mode=",
            )
            .with(Selecting, "--environment= --passWithNoTests")
            .with(
                NoRun,
                "list bench --listTags? --clearCache --mergeReports? --standalone",
            )
            .with(Info, "-v")
            .with(Output, "--outputFile=")
            .with(Makes(Unknown), "init")
            .with(Makes(Rewriter), "-u --update?")
            .and(LooseOptionNames)
            .example("vitest --reporter=verbose --test-timeout 50", "tests")
            .example("vitest list", "no run"),
        row(TestRunner, "mocha")
            .with(
                Neutral,
                "-R= --reporter= -t= --timeout= -s= --slow= -b --bail --exit -S --sort",
            )
            .with(
                Neutral,
                "-c --color --colors -C --no-color --no-colors --full-trace",
            )
            .with(
                Neutral,
                "--check-leaks --forbid-only --forbid-pending --fail-zero",
            )
            .with(Neutral, "-p --parallel -j= --jobs=")
            .with(Widening, "--recursive")
            .with(
                Selecting,
                "-g= --grep= -f= --fgrep= -i --invert --ignore= --exclude= --file=",
            )
            .with(
                Selecting,
                "--config= --extension= -r= --require= -u= --ui= --retries=",
            )
            .with(
                NoRun,
                "--list-interfaces --list-reporters --pass-on-failing-test-suite",
            )
            .variables(&["MOCHA_OPTIONS"])
            .example("mocha -R dot --exit", "tests")
            .example("mocha .", "some tests"),
        row(Parent, "playwright").example("playwright install", "unknown install"),
        row(TestRunner, "playwright test")
            .with(
                Neutral,
                "--reporter= -j= --workers= --fully-parallel --timeout= --trace= -x",
            )
            .with(
                Neutral,
                "--global-timeout= --max-failures= --headed --forbid-only",
            )
            .with(Neutral, "--fail-on-flaky-tests --retries=0")
            .with(
                Selecting,
                "-g= --grep= -G= --grep-invert= --project= --browser= -c= --config=",
            )
            .with(
                Selecting,
                "--last-failed --only-changed? --shard= --no-deps --retries=",
            )
            .with(
                Selecting,
                "--repeat-each= --ignore-snapshots --pass-with-no-tests --test-list=",
            )
            .with(NoRun, "--list")
            .with(Makes(Rewriter), "-u --update-snapshots?")
            .example("playwright test --reporter line -j 1", "tests"),
    ]
}

fn linters() -> Vec<Row> {
    vec![
        row(Harmless, "tsc, vue-tsc")
            .with(
                Neutral,
                "--noEmit --pretty? --incremental --diagnostics -p=. --project=.",
            )
            .with(Selecting, "-p= --project=")
            .with(NoRun, "--showConfig --listFilesOnly --noCheck")
            .with(Info, "-v")
            .with(Makes(Unknown), "--init --clean --outFile= --outDir=")
            .and(LooseOptionNames)
            .example("tsc --noEmit", "harmless")
            .example("tsc --showconfig", "harmless; no run"),
        row(Harmless, "eslint, oxlint, stylelint")
            .with(
                Neutral,
                ". -f= --format= --color --no-color --cache --no-cache",
            )
            .with(
                Widening,
                "--max-warnings=0 --report-unused-disable-directives",
            )
            .with(
                Selecting,
                "-c= --config= --ext= --rule= --ignore-pattern= --max-warnings=",
            )
            .with(NoRun, "--print-config= --env-info")
            .with(Info, "-v")
            .with(Output, "-o= --output-file=")
            .with(
                Makes(Unknown),
                "--init --suppress-all --suppress-rule= --prune-suppressions",
            )
            .with(
                Makes(Rewriter),
                "--fix? --fix-suggestions --fix-dangerously",
            )
            .example("eslint .", "harmless")
            .example("eslint --fix --ext .ts", "unknown .ts ."),
        // Without an option it only prints, but `yarn prettier` is often a script that writes.
        row(Unknown, "prettier")
            .with(Neutral, "--log-level= --cache --no-color")
            .with(Selecting, "--config= --ignore-path= -u --ignore-unknown")
            .with(Info, "-v")
            .with(Makes(Harmless), "-c --check -l --list-different")
            .with(Makes(Rewriter), "-w --write")
            .example("prettier --check .", "harmless")
            .example("prettier --write --check a", "unknown a"),
        row(Parent, "biome").example("biome migrate", "unknown migrate"),
        row(Harmless, "biome: check, lint, format, ci")
            .with(Neutral, ". --reporter= --colors= --max-diagnostics=")
            .with(Selecting, "--unsafe")
            .with(
                Makes(Rewriter),
                "--write --fix --apply --apply-unsafe --suppress",
            )
            .example("biome check --write", "unknown ."),
    ]
}
