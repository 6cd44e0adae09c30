//! Go, the JVM, .NET, Ruby, PHP, Elixir, C and containers.

use super::prelude::*;

pub fn rows() -> Vec<Row> {
    [go(), build_tools(), dotnet(), scripting(), containers()]
        .into_iter()
        .flatten()
        .collect()
}

fn go() -> Vec<Row> {
    let with_build_options = |row: Row| {
        row.with(
            Neutral,
            ". -v -x -a -p= -trimpath -buildvcs? -mod=readonly -mod=vendor -json",
        )
        .with(Widening, "./... -race")
        .with(Selecting, "-tags= -ldflags= -gcflags=")
        .with(NoRun, "-n")
        .with(Folder, "-C=")
        .variables(&["GOFLAGS"])
        .and(LooseOptionNames)
    };
    vec![
        row(Parent, "go")
            .with(Folder, "-C=")
            .example("go -C a test", "tests; in a"),
        with_build_options(row(TestRunner, "go test"))
            .with(NoRun, "-list= -c -count=0")
            .with(
                Neutral,
                "-count= -timeout= -parallel= -cpu= -failfast -fullpath -shuffle=",
            )
            .with(
                Neutral,
                "-cover -covermode= -coverpkg= -benchmem -benchtime=",
            )
            .with(Widening, "-bench=")
            .with(Selecting, "-run= -skip= -short -vet=")
            .with(Output, "-coverprofile= -cpuprofile= -memprofile=")
            // Tests with golden files commonly define this flag.
            .with(Makes(Rewriter), "-update")
            .example("go test -race -count 1 ./...", "tests")
            .example("GOFLAGS=-short go test", "some tests")
            .example("go test -list . ./...", "no run")
            .example("go test --race --count 1", "tests")
            .example("go test --count 0", "no run"),
        with_build_options(row(Harmless, "go: vet, build"))
            .with(Selecting, "-o=")
            .with(Makes(Rewriter), "-fix")
            .example("go vet ./...", "harmless"),
        row(Harmless, "go: list, doc, version").example("go list -m all", "harmless"),
        row(Harmless, "go env")
            .with(Makes(Unknown), "-w -u")
            .example("go env GOPATH", "harmless"),
        row(Interpreter, "go run").example("go run . a", "unknown a"),
        // These commands' operands are packages, such as `./...`.
        row(Rewriter, "go: fmt, fix, generate")
            .and(NoFileOperands)
            .example("go fmt ./...", "unknown ./... ."),
        row(Harmless, "gofmt, goimports, gofumpt")
            .with(Selecting, "-l -s -d -e -r= -local=")
            .with(Makes(Rewriter), "-w")
            .and(LooseOptionNames)
            .example("gofmt -l .", "harmless")
            .example("gofmt --w a", "unknown a")
            .example("gofmt -w a", "unknown a"),
        row(Parent, "golangci-lint").example("golangci-lint run", "harmless"),
        row(Harmless, "golangci-lint run")
            .with(Neutral, "-v --timeout=")
            .with(Neutral, "-j= --concurrency= --color=")
            .with(Widening, "./... -E= --enable=")
            .with(Selecting, "-c= --config= -D= --disable= --enable-only=")
            .with(NoRun, "--issues-exit-code=0")
            .with(Makes(Rewriter), "--fix")
            .and(NoFileOperands)
            .example("golangci-lint run --issues-exit-code 0", "harmless; no run")
            .example("golangci-lint run --fix", "unknown ."),
        row(Rewriter, "golangci-lint fmt")
            .with(Selecting, "-c= --config= -E= --enable=")
            .with(Makes(Harmless), "-d --diff --diff-colored --stdin")
            .and(NoFileOperands)
            .example("golangci-lint fmt", "unknown .")
            .example("golangci-lint fmt --diff", "harmless"),
    ]
}

fn build_tools() -> Vec<Row> {
    vec![
        row(Unknown, "make")
            .aliases(&["gmake"])
            .with(
                Neutral,
                "-j# --jobs# -l# -k --keep-going -s --silent -B --always-make -O?",
            )
            .with(
                Neutral,
                "-w --print-directory --no-print-directory --output-sync? --trace",
            )
            .with(Selecting, "-f= --file= --makefile= -e -r -R -o= -W= -I=")
            .with(
                NoRun,
                "-n --just-print --recon -q --question -t --touch -i --ignore-errors",
            )
            .with(Info, "-v -h")
            .with(Folder, "-C= --directory=")
            .with(Makes(TestRunner), "test")
            .with(Makes(Rewriter), "format fmt fix")
            .variables(&["MAKEFLAGS", "GNUMAKEFLAGS"])
            .and(NoFileOperands)
            .example("make -j 8 test -k", "tests")
            .example("make -rn test", "no run")
            .example("make test docs", "unknown docs"),
        row(Unknown, "mvn")
            .aliases(&["mvnw"])
            .with(
                Neutral,
                "clean -B --batch-mode -q -e --errors -X --debug -V --show-version",
            )
            .with(
                Neutral,
                "-o --offline -U --update-snapshots -nsu -ntp --no-transfer-progress",
            )
            .with(
                Neutral,
                "-T= --threads= -fae --fail-at-end -ff --fail-fast --color=",
            )
            .with(
                Neutral,
                "-D=skipTests=false -D=style.color=* -s= --settings=",
            )
            .with(
                NoRun,
                "-D=skipTests* -D=maven.test.skip* -D=maven.test.failure.ignore*",
            )
            .with(NoRun, "-D=testFailureIgnore* -fn --fail-never")
            .with(
                Selecting,
                "-D=test=* -D=groups=* -D=excludedGroups=* -D=*ailIfNo*",
            )
            .with(
                Selecting,
                "-pl= --projects= -am --also-make -amd -rf= --resume-from=",
            )
            .with(
                Selecting,
                "-N --non-recursive -f= --file= -P= --activate-profiles=",
            )
            .with(Info, "-v -h")
            .with(Output, "-l= --log-file=")
            .with(Makes(TestRunner), "test")
            .with(Makes(Rewriter), "*:apply *:format rewrite:run")
            .synonyms(&[("--define", "-D")])
            .variables(&["MAVEN_ARGS"])
            .and(NoFileOperands)
            .and(HasLauncher)
            .example("mvn -BV clean test", "tests")
            .example("mvn test -Dtest=A", "some tests")
            .example("mvn test -DskipTests", "no run")
            .example(
                "mvn spotless:apply -DskipTests",
                "unknown skipTests .; no run",
            ),
        row(Unknown, "gradle")
            .aliases(&["gradlew"])
            .with(
                Neutral,
                "clean cleanTest -q -w --warn -i --info -d --debug --warning-mode=",
            )
            .with(
                Neutral,
                "-s --stacktrace -S --full-stacktrace --console= -V --show-version",
            )
            .with(
                Neutral,
                "--continue --fail-fast --daemon --no-daemon --offline --no-scan",
            )
            .with(
                Neutral,
                "--parallel --no-parallel --max-workers= --rerun --rerun-tasks",
            )
            .with(
                Neutral,
                "--build-cache --no-build-cache -U --refresh-dependencies",
            )
            .with(
                Neutral,
                "--configuration-cache --no-configuration-cache --no-watch-fs",
            )
            .with(
                NoRun,
                "-m -x=*test -x=*Test -x=check --status --stop --task-graph",
            )
            .with(Selecting, "-x= --tests= -a --no-rebuild -P= -D=")
            .with(Info, "-v -h")
            .with(Folder, "-p= --project-dir=")
            .with(Makes(TestRunner), "test *:test")
            .with(Makes(Rewriter), "*spotlessApply *ktlintFormat")
            .synonyms(&[("--exclude-task", "-x")])
            .and(NoFileOperands)
            .and(HasLauncher)
            .example("gradle clean test --continue", "tests")
            .example("gradle build -x test", "unknown build test; no run"),
        row(TestRunner, "ctest")
            .with(
                Neutral,
                "-V -VV --extra-verbose -Q --progress --output-on-failure",
            )
            .with(
                Neutral,
                "--stop-on-failure -j# --parallel# --timeout= --schedule-random",
            )
            .with(Neutral, "-C= --build-config= --no-tests=error")
            .with(
                Selecting,
                "-R= --tests-regex= -E= --exclude-regex= -L= --label-regex= -LE=",
            )
            .with(
                Selecting,
                "--label-exclude= -I= --rerun-failed --preset= --repeat= -F",
            )
            .with(NoRun, "-N --show-only? --list-presets --print-labels")
            .with(Folder, "--test-dir=")
            .with(Output, "-O= --output-log= --output-junit=")
            .example("ctest -V --parallel 4", "tests")
            .example("ctest -N", "no run"),
        row(Harmless, "cc, gcc, g++, clang, clang++")
            .with(
                Selecting,
                "-I= -L= -l= -D= -U= -W? -f? -O? -g? -m? -std= -x=",
            )
            .with(Output, "-o= -MF=")
            .with(Makes(Unknown), "-wrapper=")
            .example("cc -Wconversion -I. -o a a.c", "writes a"),
        row(Harmless, "clang-format")
            .with(Selecting, "-style=")
            .with(Makes(Rewriter), "-i")
            .and(LooseOptionNames)
            .example("clang-format --style llvm --i a.c", "unknown llvm a.c")
            .example("clang-format -i a.c", "unknown a.c"),
        row(Harmless, "shellcheck, yamllint, actionlint").example("shellcheck a", "harmless"),
        row(Harmless, "shfmt")
            .with(Selecting, "-i= -l -d")
            .with(Makes(Rewriter), "-w --write")
            .example("shfmt -w a", "unknown a"),
        row(Wrapper, "rtk").example("rtk pytest", "tests"),
    ]
}

fn dotnet() -> Vec<Row> {
    let with_build_options = |row: Row| {
        row.with(
            Neutral,
            "-v= --verbosity= --nologo --no-logo -nologo --no-restore",
        )
        .with(Neutral, "-c= --configuration= --disable-build-servers")
        .with(
            Selecting,
            "-f= --framework= -r= --runtime= -a= --arch= --os=",
        )
    };
    vec![
        row(Parent, "dotnet")
            .with(Info, "--info --list-sdks --list-runtimes")
            .example(
                "dotnet add package a --version 1",
                "unknown add package a 1",
            ),
        with_build_options(row(TestRunner, "dotnet test"))
            .with(Neutral, "-l= --logger= --results-directory= --collect=")
            .with(
                Neutral,
                "--blame --blame-crash --blame-hang --blame-hang-timeout=",
            )
            // Without a build, it may test an older version of the code.
            .with(
                Selecting,
                "--filter= -s= --settings= -e= --environment= --no-build",
            )
            .with(NoRun, "-t --list-tests")
            .example("dotnet test -v q", "tests")
            .example("dotnet test --filter A", "some tests"),
        with_build_options(row(Harmless, "dotnet build")).example("dotnet build", "harmless"),
        row(Sparing, "dotnet restore").example("dotnet restore .", "sparing"),
        row(Rewriter, "dotnet format")
            .with(Makes(Harmless), "--verify-no-changes")
            .and(NoFileOperands)
            .example("dotnet format a.sln", "unknown a.sln ."),
    ]
}

fn scripting() -> Vec<Row> {
    vec![
        row(Interpreter, "perl")
            .script(ScriptKind::Sed)
            .with(Selecting, "-p -n -l -a -w -0 -7 -C? -F? -I= -m? -M?")
            .with(Script, "-e= -E=")
            .with(Makes(Writer(Edits)), "-i?")
            .with(Info, "-v")
            .example("perl -0777pi.bak -Mstrict -e s/a/b/s c", "writes c")
            .example("perl -pi -e unlink c", "writes c; unknown unlink c")
            .example("perl a.pl -i b", "unknown b"),
        row(Interpreter, "ruby")
            .with(Selecting, "-w -I= -r=")
            .with(Script, "-e=")
            .with(Makes(Harmless), "-c")
            .with(Info, "-v")
            .example("ruby -Itest a.rb", "unknown test"),
        row(Parent, "bundle").example("bundle exec rspec", "tests"),
        row(Wrapper, "bundle exec")
            .and(RunsProjectCode)
            .example("bundle exec rspec", "tests"),
        row(Sparing, "bundle install").example("bundle install", "sparing"),
        row(TestRunner, "rspec")
            .with(
                Neutral,
                "-f= --format= -b --backtrace -w --warnings -p# --profile# --no-profile",
            )
            .with(
                Neutral,
                "--color --force-color --no-color --fail-fast? --no-fail-fast",
            )
            .with(Neutral, "--order= --seed=")
            .with(
                Selecting,
                "-e= --example= -E= --example-matches= -t= --tag= -P= --pattern=",
            )
            .with(
                Selecting,
                "--exclude-pattern= --only-failures -n --next-failure --default-path=",
            )
            .with(Selecting, "-I= -r= --require= -O= --options=")
            .with(NoRun, "--failure-exit-code=0 --bisect?")
            .with(Info, "-v")
            .with(Output, "-o= --out=")
            .variables(&["SPEC_OPTS"])
            .example("rspec -fd", "tests"),
        row(Harmless, "rubocop")
            .with(
                Makes(Rewriter),
                "-a --autocorrect --auto-correct -A --autocorrect-all",
            )
            .with(
                Makes(Rewriter),
                "--auto-correct-all --safe-auto-correct -x --fix-layout",
            )
            .with(Makes(Unknown), "--init --auto-gen-config --regenerate-todo")
            .with(Selecting, "-f= --format= -c= --config= --only= --except=")
            .with(Selecting, "-r= --require= -C= --cache= --fail-level=")
            .with(NoRun, "-L --list-target-files --show-cops --show-docs-url")
            .with(Info, "-v -V --verbose-version")
            .with(Output, "-o= --out=")
            .example("rubocop -L", "harmless; no run")
            .example("rubocop --safe-auto-correct", "unknown .")
            .example("rubocop -A", "unknown ."),
        row(Interpreter, "php")
            .with(Selecting, "-d=")
            .with(Script, "-r=")
            .with(Makes(Harmless), "-l")
            .with(Info, "-v")
            .example("php -l a.php", "harmless"),
        row(TestRunner, "phpunit")
            .with(
                Neutral,
                "-v --testdox --teamcity --debug --colors? --columns= --no-progress",
            )
            .with(
                Neutral,
                "--stop-on-failure --stop-on-error --stop-on-defect --order-by=",
            )
            .with(
                Neutral,
                "--fail-on-warning --fail-on-risky --fail-on-skipped --no-logging",
            )
            .with(
                Neutral,
                "--no-coverage --coverage-text --do-not-cache-result",
            )
            .with(
                Selecting,
                "--filter= --testsuite= --group= --exclude-group= --covers= --uses=",
            )
            .with(
                Selecting,
                "--test-suffix= -c= --configuration= --no-configuration --bootstrap=",
            )
            .with(
                NoRun,
                "--list-tests --list-suites --list-groups --list-tests-xml=",
            )
            .with(
                NoRun,
                "--check-version --atleast-version= --warm-coverage-cache",
            )
            .with(Output, "--log-junit= --coverage-clover=")
            .example("phpunit --testdox", "tests"),
        row(Parent, "mix").example("mix deps.get", "unknown deps.get"),
        row(TestRunner, "mix test")
            .with(
                Neutral,
                "--trace --color --no-color --cover --seed= --slowest= --timeout=",
            )
            .with(
                Neutral,
                "--max-cases= --max-failures= --formatter= --force --raise",
            )
            .with(Neutral, "--warnings-as-errors --no-deps-check")
            .with(Widening, "--include=")
            .with(
                Selecting,
                "--only= --exclude= --failed --stale --partitions= --no-compile",
            )
            .with(NoRun, "--exit-status=0")
            .example("mix test --trace", "tests"),
        row(Harmless, "mix compile").example("mix compile", "harmless"),
        row(Rewriter, "mix format")
            .with(Makes(Harmless), "--check-formatted")
            .example("mix format", "unknown ."),
    ]
}

fn containers() -> Vec<Row> {
    vec![
        row(Parent, "docker")
            .with(Selecting, "-H= --host= -c= --context=")
            .and(ActsElsewhere)
            .example("docker run a", "unknown run a"),
        row(Parent, "docker compose")
            .aliases(&["docker-compose"])
            .with(
                Selecting,
                "-f= --file= -p= --project-name= --profile= --env-file=",
            )
            .and(ActsElsewhere)
            .example("docker compose -f a ps", "harmless"),
        row(
            Harmless,
            "docker: ps, logs, images, inspect, info, version, compose ps, compose logs",
        )
        .example("docker ps", "harmless"),
        row(Sparing, "docker: build, compose build")
            .with(Makes(Unknown), "-o= --output= --iidfile=")
            .example("docker build -t a .", "sparing"),
        row(Parent, "kubectl")
            .with(Selecting, "-n= --namespace= --context= --kubeconfig=")
            .and(ActsElsewhere)
            .example("kubectl -n a get pods", "harmless"),
        row(Harmless, "kubectl: get, describe, logs, version").example("kubectl get a", "harmless"),
    ]
}
