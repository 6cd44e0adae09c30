//! Python, with its package managers, test runners and linters.

use super::prelude::*;

pub fn rows() -> Vec<Row> {
    [launchers(), runners(), linters()]
        .into_iter()
        .flatten()
        .collect()
}

fn launchers() -> Vec<Row> {
    let with_uv_options = |row: Row| {
        row.with(
            Neutral,
            "-q -v -n --no-cache --offline --no-progress --no-config --color=",
        )
        .with(Neutral, "--project= --cache-dir= --config-file=")
        .with(Folder, "--directory=")
    };
    let uv_wrapper = |names| {
        with_uv_options(row(Wrapper, names))
            .with(
                Neutral,
                "-w= --with= --with-editable= --with-requirements= -p= --python=",
            )
            .with(
                Neutral,
                "--isolated --env-file= --no-env-file --index= --refresh",
            )
            .and(RunsProjectCode)
    };
    vec![
        row(Interpreter, "python")
            .aliases(&["python3", "py"])
            .with(Neutral, "-u -B -b -q -s -E -I -P -W= -X= -3")
            .with(Script, "-c=")
            .with(Module, "-m=")
            .with(Info, "-V -h")
            .and(RunsProjectCode)
            .example("python -X dev -m pytest", "tests")
            .example("python -u a.py b", "unknown b")
            .example("python -c a -m b", "unknown a b"),
        row(Harmless, "py_compile, compileall").example("py_compile a.py", "harmless"),
        row(Harmless, "json.tool")
            .with(Selecting, "--indent=")
            .max_operands(1)
            .example("json.tool a", "harmless"),
        row(Parent, "pip")
            .aliases(&["pip3"])
            .with(Neutral, "-q -v --no-cache-dir --disable-pip-version-check")
            .example("pip -q install .", "sparing"),
        row(Sparing, "pip: install, uninstall").example("pip install -e .", "sparing"),
        row(Harmless, "pip: list, show, freeze, check").example("pip list", "harmless"),
        with_uv_options(row(Parent, "uv")).example("uv -q run pytest", "tests"),
        row(Parent, "uv: pip, tool").example("uv pip new", "unknown new"),
        row(Sparing, "uv: sync, add, lock, pip install, pip sync").example("uv sync a", "sparing"),
        row(Harmless, "uv pip: list, show, freeze, check, tree").example("uv pip list", "harmless"),
        uv_wrapper("uv run")
            .with(
                Neutral,
                "--frozen --locked --no-sync --active --exact --no-project --package=",
            )
            .with(
                Neutral,
                "--extra= --all-extras --no-extra= --all-packages --no-editable",
            )
            .with(
                Neutral,
                "--dev --no-dev --only-dev --group= --no-group= --only-group=",
            )
            .with(Neutral, "--all-groups --no-default-groups")
            .with(Module, "-m= --module=")
            .example("uv run --frozen --directory a -m pytest", "tests; in a")
            .example("uv run -w pytest ruff check", "harmless"),
        uv_wrapper("uv tool run")
            .aliases(&["uvx"])
            .with(Neutral, "--from=")
            .example("uv tool run --from a ruff check", "harmless"),
        row(Parent, "poetry")
            .with(
                Neutral,
                "-q -v -n --no-interaction --no-ansi -P= --project=",
            )
            .with(Folder, "-C= --directory=")
            .example("poetry -q run pytest", "tests"),
        row(Parent, "pdm, pipenv, pipx, hatch").example("pdm run pytest", "tests"),
        row(Wrapper, "poetry run, pipenv run, pipx run, hatch run")
            .and(RunsProjectCode)
            .example("poetry run pytest", "tests"),
        row(Wrapper, "pdm run")
            .with(
                Neutral,
                "-v -q -s --site-packages -p= --project= --env= --env-file=",
            )
            .with(Folder, "--working-dir=")
            .and(RunsProjectCode)
            .example("pdm run -p a pytest", "tests"),
        row(Sparing, "poetry install, pdm install, pipenv install")
            .example("poetry install", "sparing"),
        row(Parent, "coverage").example("coverage html", "unknown html"),
        row(Harmless, "coverage report").example("coverage report -m", "harmless"),
        row(Interpreter, "coverage run")
            .with(
                Neutral,
                "-a --append --branch -p --parallel-mode --concurrency= --context=",
            )
            .with(Neutral, "--source= --include= --omit= --rcfile=")
            .with(Module, "-m= --module=")
            .and(RunsProjectCode)
            .example("coverage run --source a -m pytest", "tests"),
    ]
}

fn runners() -> Vec<Row> {
    vec![
        row(TestRunner, "pytest")
            .aliases(&["py.test"])
            .with(
                Neutral,
                ". -q -v -s -x --exitfirst --maxfail= -l --showlocals -r= --tb=",
            )
            .with(
                Neutral,
                "--no-header --no-summary --color= --capture= --show-capture=",
            )
            .with(
                Neutral,
                "--full-trace --verbosity= --durations= --durations-min= --setup-show",
            )
            .with(
                Neutral,
                "-W= --pythonwarnings= --disable-warnings --disable-pytest-warnings",
            )
            .with(
                Neutral,
                "--strict --strict-markers --strict-config --import-mode= --cache-clear",
            )
            .with(
                Neutral,
                "--ff --failed-first --nf --new-first --log-level= --log-cli-level=",
            )
            .with(
                Neutral,
                "-p=no:cacheprovider -p=no:warnings -p=no:randomly --timeout=",
            )
            .with(
                Neutral,
                "--timeout-method= -n= --numprocesses= --maxprocesses= --dist=",
            )
            .with(
                Neutral,
                "--cov? --no-cov --cov-branch --cov-append --cov-report= --cov-config=",
            )
            .with(Neutral, "--cov-fail-under= --continue-on-collection-errors")
            .with(Widening, "--doctest-modules --runxfail")
            .with(
                Selecting,
                "-k= -m= --ignore= --ignore-glob= --deselect= --lf --last-failed",
            )
            .with(
                Selecting,
                "--sw --stepwise -c= --rootdir= -o= --override-ini= -p= --pyargs",
            )
            .with(
                Selecting,
                "--noconftest --confcutdir= --asyncio-mode= --reruns=",
            )
            .with(
                NoRun,
                "--co --collect-only --setup-only --setup-plan --markers --cache-show?",
            )
            .with(
                NoRun,
                "--collectonly --fixtures --funcargs --fixtures-per-test",
            )
            .with(Output, "--junitxml= --junit-xml= --log-file=")
            .with(
                Makes(Rewriter),
                "--snapshot-update --inline-snapshot= --force-regen --regen-all",
            )
            .variables(&["PYTEST_ADDOPTS"])
            .example("pytest -xq --tb short -n 4 -p no:cacheprovider", "tests")
            .example("pytest -k a tests", "some tests")
            .example("PYTEST_ADDOPTS='-k a' pytest", "some tests")
            .example("pytest --setup-only", "no run")
            .example("pytest --collectonly", "no run")
            .example("pytest --snapshot-update", "unknown .")
            .example("pytest --new a", "unknown a"),
        // An environment may run a formatter as well as tests.
        row(Unknown, "tox")
            .with(Neutral, "-q -v -r --recreate --colored=")
            .with(Selecting, "-e= -m= -f=")
            .with(
                NoRun,
                "-l --listenvs -a --listenvs-all --showconfig --help-ini",
            )
            .with(NoRun, "-n --notest -b --pkg-only --sdistonly --devenv=")
            .with(NoRun, "list l config c depends de devenv d")
            .example("tox --listenvs", "unknown; no run")
            .example("tox -q --notest", "unknown; no run"),
        row(TestRunner, "unittest")
            .with(
                Neutral,
                "discover -v -q -f --failfast -b --buffer -c --catch --locals",
            )
            .with(Neutral, "--durations=")
            .with(
                Selecting,
                "-k= -s= --start-directory= -p= --pattern= -t= --top-level-directory=",
            )
            .example("unittest discover -v", "tests")
            .example("python -m unittest discover -s tests", "some tests"),
    ]
}

fn linters() -> Vec<Row> {
    let with_ruff_options = |row: Row| {
        row.with(
            Neutral,
            ". -q -v -s --silent -n --no-cache --output-format= --color=",
        )
        .with(
            Selecting,
            "--config= --exclude= --extend-exclude= --target-version=",
        )
        .with(
            Selecting,
            "--line-length= --preview --isolated --force-exclude",
        )
    };
    vec![
        row(Parent, "ruff")
            .with(Neutral, "-q -v")
            .with(Selecting, "--config= --isolated")
            .example("ruff -q check", "harmless"),
        with_ruff_options(row(Harmless, "ruff check"))
            .with(Neutral, "--no-fix --statistics --show-fixes")
            .with(Widening, "--extend-select=")
            .with(Selecting, "--select= --ignore= --unsafe-fixes --diff")
            .with(NoRun, "-e --exit-zero --show-files --show-settings")
            .with(Output, "-o= --output-file=")
            .with(
                Makes(Rewriter),
                "--fix --fix-only --add-noqa? --add-ignore?",
            )
            .example("ruff check .", "harmless")
            .example("ruff check --fix --select I", "unknown I ."),
        with_ruff_options(row(Rewriter, "ruff format"))
            .with(Makes(Harmless), "--check --diff")
            .example("ruff format a", "unknown a")
            .example("ruff format --check", "harmless"),
        row(Rewriter, "black")
            .with(Neutral, ". -q -v --color --fast -W= --workers=")
            .with(
                Selecting,
                "-l= --line-length= -t= --target-version= -S -C --preview --config=",
            )
            .with(Selecting, "--exclude= --extend-exclude= --include=")
            .with(Makes(Harmless), "--check --diff -c= --code=")
            .example("black -q a", "unknown a")
            .example("black --new a", "unknown a .")
            .example("black --check .", "harmless"),
        row(Rewriter, "isort")
            .with(Neutral, ". -q -v")
            .with(Selecting, "--profile= -l= --line-length= --settings-path=")
            .with(Makes(Harmless), "-c --check --check-only --diff")
            .example("isort --profile black a", "unknown black a"),
        row(Harmless, "autopep8, yapf, autoflake")
            .with(Makes(Rewriter), "-i --in-place")
            .example("autopep8 -i a", "unknown a"),
        row(Harmless, "mypy")
            .with(
                Neutral,
                ". --pretty --no-color-output --show-error-codes --no-error-summary",
            )
            .with(Neutral, "--no-incremental --cache-dir=")
            .with(Widening, "--strict")
            .with(Output, "--junit-xml=")
            .with(Makes(Unknown), "--install-types")
            .example("mypy --strict .", "harmless"),
        row(Harmless, "pyright, basedpyright")
            .with(Neutral, "--outputjson")
            .with(Makes(Unknown), "--createstub= --writebaseline")
            .example("pyright a", "harmless"),
        row(Harmless, "flake8, pylint, pyflakes, pycodestyle")
            .with(
                Neutral,
                ". -v -j= --jobs= --count --statistics --show-source",
            )
            .with(Neutral, "--format= --output-format=")
            .with(NoRun, "--exit-zero")
            .with(Output, "--output-file= --output=")
            .example("flake8 .", "harmless"),
        row(Parent, "pre-commit").example("pre-commit install", "unknown install"),
        row(Rewriter, "pre-commit run")
            .with(Neutral, "-v --show-diff-on-failure --color=")
            .with(Widening, "--all-files")
            .synonyms(&[("-a", "--all-files")])
            .and(NoFileOperands)
            .example("pre-commit run -a", "unknown ."),
    ]
}
