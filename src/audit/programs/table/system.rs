//! The shell's builtins, and the standard tools of a Unix system.

use super::prelude::*;

pub fn rows() -> Vec<Row> {
    [builtins(), wrappers(), readers(), writers(), machine()]
        .into_iter()
        .flatten()
        .collect()
}

fn builtins() -> Vec<Row> {
    vec![
        row(Lister, "cd, echo, true")
            .and(Filler)
            .example("cd a", "harmless"),
        row(
            Lister,
            ":, false, printf, pushd, popd, dirs, pwd, type, hash, [[, ((",
        )
        .example(": a", "harmless"),
        row(Lister, "test, [")
            .and(Forgiven)
            .example("test -f a", "harmless"),
        row(
            Harmless,
            "set, shopt, export, unset, local, declare, typeset, readonly, read, mapfile",
        )
        .example("set -e", "harmless"),
        row(
            Harmless,
            "exit, return, break, continue, shift, wait, jobs, disown, ulimit, umask, let",
        )
        .example("exit 1", "harmless"),
        row(Sparing, "source, .")
            .with(Makes(Harmless), "*/activate")
            .max_operands(0)
            .example("source .venv/bin/activate", "harmless")
            .example("source a.sh", "sparing"),
        row(Shell, "bash, sh, zsh")
            .with(Neutral, "-e -u -x -v -l -o= --login --norc --noprofile")
            .with(NoRun, "-n")
            .example("bash -ex a.sh b", "unknown b"),
        row(Interpreter, "dash, ksh")
            .with(Neutral, "-e -u -x -o=")
            .with(Script, "-c=")
            .example("dash -c a", "unknown a"),
    ]
}

fn wrappers() -> Vec<Row> {
    vec![
        row(Wrapper, "builtin, nohup").example("builtin ls", "harmless"),
        row(Wrapper, "command")
            .with(Neutral, "-p")
            .with(Makes(Lister), "-v -V")
            .example("command rm -v a", "removes a")
            .example("command -v rm", "harmless"),
        row(Wrapper, "exec")
            .with(Neutral, "-c -l -a=")
            .example("exec -a b pytest", "tests"),
        row(Wrapper, "env")
            .with(Neutral, "-i --ignore-environment -u= --unset= -0 --null")
            .with(Folder, "-C= --chdir=")
            .example("env -C a -u B C=1 rm d", "removes d; in a")
            .example("env -S 'rm a'", "unknown rm a")
            .example("env", "harmless"),
        row(Wrapper, "sudo")
            .with(
                Neutral,
                "-E --preserve-env? -H --set-home -n --non-interactive -S --stdin",
            )
            .with(Neutral, "-u= --user= -g= --group=")
            .with(Folder, "-D= --chdir=")
            .example("sudo -Eu test rm a", "removes a")
            .example("sudo -i", "unknown"),
        row(Wrapper, "timeout, gtimeout")
            .with(
                Neutral,
                "-k= --kill-after= -s= --signal= -v --foreground --preserve-status",
            )
            .own_operands(1)
            .example("timeout -k 5 2m pytest", "tests"),
        row(Wrapper, "time")
            .with(Neutral, "-p --portability -v -f= --format= -a --append")
            .with(Output, "-o= --output=")
            .example("time -p pytest", "tests"),
        row(Wrapper, "nice")
            .with(Neutral, "-n= --adjustment=")
            .example("nice -n 5 pytest", "tests"),
        row(Wrapper, "stdbuf")
            .with(Neutral, "-i= -o= -e= --input= --output= --error=")
            .example("stdbuf -oL pytest", "tests"),
        row(Wrapper, "xvfb-run")
            .with(
                Neutral,
                "-a --auto-servernum -s= --server-args= -n= --server-num=",
            )
            .example("xvfb-run -a pytest", "tests"),
        row(Wrapper, "xargs")
            .with(
                Neutral,
                "-0 --null -r --no-run-if-empty -t -x --exit -d= --delimiter= -E=",
            )
            .with(
                Neutral,
                "-n= --max-args= -L= --max-lines? -P= --max-procs= -s= --max-chars=",
            )
            .with(Input, "-a= --arg-file=")
            .with(Placeholder, "-I= -i? --replace?")
            .and(AddsOperands)
            .example("xargs -0 -n 1 rm", "removes {}")
            .example("xargs -I file cp file a/", "copies {} to a/"),
    ]
}

fn readers() -> Vec<Row> {
    vec![
        row(
            Harmless,
            "cat, zcat, tac, head, tail, wc, nl, cut, tr, rev, paste, join, comm, fold",
        )
        .example("cat a", "harmless"),
        row(
            Harmless,
            "column, expand, fmt, seq, expr, bc, cmp, od, hexdump, strings, yes",
        )
        .example("column a", "harmless"),
        row(
            Harmless,
            "md5sum, sha1sum, sha256sum, sha512sum, shasum, cksum",
        )
        .example("md5sum a", "harmless"),
        row(Harmless, "base64")
            .with(Output, "-o= --output=")
            .example("base64 -d a", "harmless"),
        row(Harmless, "file")
            .with(Makes(Unknown), "-C --compile")
            .example("file a", "harmless"),
        row(Harmless, "diff")
            .and(Forgiven)
            .example("diff -u a b", "harmless"),
        row(Harmless, "xxd")
            .with(Selecting, "-c= -g= -l= -o= -s=")
            .max_operands(1)
            .example("xxd -l 16 a", "harmless")
            .example("xxd a b", "unknown a b"),
        row(Harmless, "uniq")
            .with(
                Selecting,
                "-f= -s= -w= --skip-fields= --skip-chars= --check-chars=",
            )
            .max_operands(1)
            .example("uniq -c -f 1 a", "harmless")
            .example("uniq a b", "unknown a b"),
        row(Harmless, "sort")
            .with(Selecting, "-h -V -k= -t= -S= -T= --key= --field-separator=")
            .with(Output, "-o= --output=")
            .with(Makes(Unknown), "--compress-program=")
            .example("sort -to -h", "harmless")
            .example("sort -uo a b", "writes a"),
        row(Harmless, "grep, egrep, fgrep")
            .script(ScriptKind::Inert)
            .with(Script, "-e= --regexp=")
            .with(ScriptFile, "-f= --file=")
            .with(
                Selecting,
                "-h -A= -B= -C= -m= -d= -D= --max-count= --context= --include=",
            )
            .and(Forgiven)
            .example("grep -rn a b", "harmless"),
        row(Harmless, "rg")
            .script(ScriptKind::Inert)
            .with(Script, "-e= --regexp=")
            .with(ScriptFile, "-f= --file=")
            .with(
                Selecting,
                "-A= -B= -C= -m= -M= -d= -j= -r= -g= -t= -T= --glob= --type=",
            )
            .with(
                Selecting,
                "--max-count= --max-depth= --context= --type-not= --replace=",
            )
            .with(Makes(Lister), "--files")
            .with(Makes(Unknown), "--pre= --hostname-bin=")
            .and(Forgiven)
            .example("rg -t py a", "harmless")
            .example("rg --pre a b", "unknown a b"),
        row(Harmless, "jq")
            .script(ScriptKind::Inert)
            .with(ScriptFile, "-f --from-file")
            .example("jq .a b", "harmless"),
        // The filter may be left out, so the first operand may be a file.
        row(Harmless, "yq")
            .with(Selecting, "-o= -p= -I= --output-format= --input-format=")
            .with(Makes(Unknown), "-i --inplace --in-place -s= --split-exp=")
            .with(
                Makes(Unknown),
                "--split-exp-file= --security-enable-system-operator",
            )
            .example("yq -o=json .a b", "harmless")
            .example("yq -i .a b", "unknown .a b"),
        row(Harmless, "sed, gsed")
            .script(ScriptKind::Sed)
            .with(Script, "-e= --expression=")
            .with(ScriptFile, "-f= --file=")
            .with(Selecting, "-l= --line-length=")
            .with(Makes(Writer(Edits)), "-i? --in-place? -I?")
            .example("sed -n /-i/p a", "harmless")
            .example("sed -Ei s/a/b/ c d", "writes c; writes d")
            .example("sed -i '' -e s/a/b/ c", "writes c")
            .example("sed -n 'w a' b", "unknown w a b"),
        row(Harmless, "awk, gawk, mawk")
            .script(ScriptKind::Awk)
            .with(Script, "-e= --source=")
            .with(ScriptFile, "-f= --file= -E= --exec=")
            .with(Selecting, "-F= -v= --field-separator= --assign=")
            .with(Makes(Unknown), "-i= --include= -l= --load= -o? -p? -d?")
            .with(
                Makes(Unknown),
                "--pretty-print? --profile? --dump-variables?",
            )
            .example("awk -F, 'NR>1 {print $2}' a", "harmless")
            .example("awk -i inplace 1 a", "unknown inplace 1 a"),
        row(Lister, "ls, du, df")
            .with(Selecting, "-h")
            .example("ls -lh", "harmless"),
        row(
            Lister,
            "stat, basename, dirname, realpath, readlink, which, whereis, mkdir, mktemp",
        )
        .example("stat a", "harmless"),
        row(Lister, "tree")
            .with(Selecting, "-h -L= -I= -P=")
            .with(Output, "-o=")
            .example("tree -I node_modules", "harmless"),
        row(Lister, "find")
            .with(
                HarmlessCommand,
                "-exec=grep -exec=cat -exec=head -exec=tail -exec=wc -exec=ls",
            )
            .with(
                HarmlessCommand,
                "-exec=stat -exec=du -exec=echo -exec=basename -exec=dirname",
            )
            .with(Makes(Rewriter), "-delete -exec= -execdir= -ok= -okdir=")
            .with(Output, "-fprint= -fprint0= -fprintf= -fls=")
            .and(Forgiven)
            .example("find . -name a -exec grep -l b {} +", "harmless")
            .example("find a -exec rm {} +", "unknown a rm {} +")
            .example("find -delete", "unknown ."),
        row(Lister, "fd, fdfind")
            .with(Selecting, "-e= -E= -t= -d=")
            .with(Makes(Rewriter), "-x --exec -X --exec-batch")
            .and(NoFileOperands)
            .example("fd -e tsx a", "harmless")
            .example("fd a -x rm", "unknown a rm ."),
    ]
}

fn writers() -> Vec<Row> {
    vec![
        row(Writer(Removes), "rm")
            .with(Neutral, "--recursive --force")
            .synonyms(&[
                ("-r", "--recursive"),
                ("-R", "--recursive"),
                ("-f", "--force"),
            ])
            .example("rm -rf a -- -b", "removes a; removes -b")
            .example("rm a.{c,h}", "removes a.c; removes a.h"),
        row(Writer(Removes), "rmdir, unlink").example("rmdir a", "removes a"),
        row(Writer(Writes), "tee")
            .and(SavesOutput)
            .example("tee -a a", "writes a"),
        row(Writer(Writes), "touch")
            .with(Selecting, "-d= -r= -t= --date= --reference=")
            .example("touch -r a b", "writes b"),
        row(Writer(Writes), "truncate")
            .with(Selecting, "-r= -s= --reference= --size=")
            .example("truncate -s 0 a", "writes a"),
        row(Writer(Writes), "chmod")
            .script(ScriptKind::Inert)
            .with(Script, "-r? -w? -x? -X? -s? -t? --reference=")
            .example("chmod -R u+x a", "writes a")
            .example("chmod -x a", "writes a"),
        row(Writer(Writes), "chown, chgrp")
            .script(ScriptKind::Inert)
            .with(Script, "--reference=")
            .example("chown -R ci a -h", "writes a"),
        row(Writer(Copies), "cp, ln")
            .with(Selecting, "-S= --suffix=")
            .with(TargetFolder, "-t= --target-directory=")
            .with(Makes(Unknown), "--parents")
            .example("cp x/a b", "copies a to b")
            .example("cp x/a x/b c", "copies a b to c/")
            .example("cp -t c x/a", "copies a to c/")
            .example("cp -s x/a", "copies a to ./"),
        row(Writer(Moves), "mv")
            .with(Selecting, "-S= --suffix=")
            .with(TargetFolder, "-t= --target-directory=")
            .example("mv a{,.bak}", "removes a; copies a to a.bak"),
        row(Rewriter, "patch")
            .with(
                Selecting,
                "-p= -F= -l -c -e -n -u -N -R -E -Z -T -b -t -f -s -V= -z=",
            )
            .with(Input, "-i= --input=")
            .with(Folder, "-d= --directory=")
            .example("patch -p1 -i a.diff", "unknown 1 .")
            .example("patch --dry-run -p1", "harmless; no run"),
        row(Unknown, "tar")
            .with(Makes(Rewriter), "-x --extract --get x*")
            .with(Makes(Harmless), "-t --list tf tzf tvf tzvf tvzf")
            .with(Selecting, "-f= --file=")
            .with(Folder, "-C= --directory=")
            .and(NoFileOperands)
            .example("tar -xf a.tar -C b", "unknown a.tar .; in b")
            .example("tar tzf a.tgz", "harmless"),
        row(Rewriter, "unzip")
            .with(Makes(Harmless), "-l -p -t -v -Z")
            .with(Folder, "-d=")
            .and(NoFileOperands)
            .example("unzip -o a.zip -d b", "unknown a.zip .; in b")
            .example("unzip -l a.zip", "harmless"),
    ]
}

fn machine() -> Vec<Row> {
    vec![
        row(
            Harmless,
            "date, sleep, ps, pgrep, lsof, netstat, ss, whoami, id, uname, hostname",
        )
        .example("date -u", "harmless"),
        row(
            Harmless,
            "free, nproc, uptime, printenv, locale, getconf, lscpu, dig, nslookup, ping",
        )
        .with(Selecting, "-h")
        .example("free -h", "harmless"),
        row(Harmless, "kill, pkill, killall")
            .and(ActsElsewhere)
            .example("kill -9 1", "harmless"),
        row(Harmless, "curl")
            .with(
                Selecting,
                "-A= -b= -C= -d= -e= -E= -F= -H= -m= -P= -Q= -r= -t= -T= -u= -U=",
            )
            .with(Selecting, "-w= -x= -X= -y= -Y= -z=")
            .with(
                Output,
                "-o= --output= -D= --dump-header= -c= --cookie-jar= --stderr=",
            )
            .with(
                Output,
                "--trace= --trace-ascii= --libcurl= --etag-save= --hsts= --alt-svc=",
            )
            .with(
                Makes(Unknown),
                "-O --remote-name --remote-name-all -J --remote-header-name",
            )
            .with(Makes(Unknown), "-K= --config= --output-dir=")
            .and(ActsElsewhere)
            .example("curl -XPOST -D - a", "harmless")
            .example("curl -sLo b a", "writes b")
            .example("curl -O a", "unknown a"),
    ]
}
