//! Git, and GitHub's `gh`.
//!
//! What git keeps under `.git` counts as no file. A move between commits, such as `git merge`, has
//! no row: it is unknown, and is suspected only of the paths that it names.

use super::prelude::*;

pub fn rows() -> Vec<Row> {
    [reading(), changing(), github()]
        .into_iter()
        .flatten()
        .collect()
}

fn reading() -> Vec<Row> {
    vec![
        row(Parent, "git")
            .with(
                Neutral,
                "-c= --config-env= --attr-source= --git-dir= --namespace= --bare",
            )
            .with(
                Neutral,
                "-p --paginate -P --no-pager --no-optional-locks --no-advice",
            )
            .with(
                Neutral,
                "--no-replace-objects --no-lazy-fetch --literal-pathspecs",
            )
            .with(Folder, "-C= --work-tree=")
            .with(Info, "-v")
            .and(FixedSubcommand)
            .example("git -C a -C b rm c", "removes c; in a; in b")
            .example("git -C . merge main", "unknown merge main; in .")
            .example("git --version", "harmless; no run"),
        row(
            Lister,
            "git: status, ls-files, ls-tree, check-ignore, check-attr, rev-parse, rev-list",
        )
        .example("git status -s", "harmless"),
        row(
            Harmless,
            "git: blame, cat-file, cherry, describe, for-each-ref, merge-base, name-rev",
        )
        .example("git blame a", "harmless"),
        row(
            Harmless,
            "git: show-ref, show-branch, shortlog, ls-remote, count-objects, version, help",
        )
        .example("git show-ref", "harmless"),
        row(
            Harmless,
            "git: log, show, diff-tree, diff-index, diff-files, range-diff, whatchanged",
        )
        .with(Output, "--output=")
        .example("git log -p --output a", "writes a"),
        row(Harmless, "git diff")
            .with(Output, "--output=")
            .and(Forgiven)
            .example("git diff --stat", "harmless"),
        row(Harmless, "git grep")
            .script(ScriptKind::Inert)
            .with(Script, "-e=")
            .with(ScriptFile, "-f=")
            .with(Selecting, "-h -A= -B= -C= -m=")
            .with(Makes(Unknown), "-O? --open-files-in-pager?")
            .and(Forgiven)
            .example("git grep -n a", "harmless"),
        row(Parent, "git: stash, worktree, submodule")
            .with(Selecting, "-q")
            .example("git stash", "unknown"),
        row(
            Harmless,
            "git: stash list, stash show, worktree list, submodule status",
        )
        .example("git stash list", "harmless"),
    ]
}

fn changing() -> Vec<Row> {
    vec![
        row(Harmless, "git add")
            .with(Neutral, "--all --force")
            .with(NoRun, "-n")
            .synonyms(&[("-A", "--all"), ("-f", "--force")])
            .and(ActsElsewhere)
            .example("git add -A", "harmless"),
        row(Lister, "git commit")
            .with(
                Selecting,
                "--message= --all --no-verify -C= -c= -u? -S? --author= --date=",
            )
            .with(Input, "-F= --file= -t= --template=")
            .with(NoRun, "--short --porcelain --long")
            .synonyms(&[("-m", "--message"), ("-a", "--all"), ("-n", "--no-verify")])
            .and(ActsElsewhere)
            .and(Commits)
            .example("git commit -am --help", "harmless"),
        row(Harmless, "git push")
            .with(Neutral, "-q -v --set-upstream")
            .with(Selecting, "--force --delete -o= --push-option= --repo=")
            .with(NoRun, "-n")
            .with(Makes(Unknown), "--receive-pack= --exec=")
            .synonyms(&[
                ("-f", "--force"),
                ("-d", "--delete"),
                ("-u", "--set-upstream"),
            ])
            .and(ActsElsewhere)
            .and(Pushes)
            .example("git push -un origin", "harmless; no run"),
        row(Harmless, "git: branch, tag")
            .with(Selecting, "--delete --force")
            .synonyms(&[("-d", "--delete"), ("-f", "--force")])
            .and(ActsElsewhere)
            .example("git branch -d a", "harmless"),
        row(
            Harmless,
            "git: fetch, remote, reflog, symbolic-ref, update-ref, notes",
        )
        .with(Makes(Unknown), "--upload-pack=")
        .and(ActsElsewhere)
        .example("git fetch origin", "harmless"),
        row(Harmless, "git config")
            .with(Makes(Unknown), "-f= --file= -e --edit")
            .and(ActsElsewhere)
            .example("git config user.name a", "harmless")
            .example("git config -f a b", "unknown a b"),
        row(Writer(Removes), "git rm")
            .with(Makes(Lister), "--cached")
            .with(NoRun, "-n")
            .with(Makes(Unknown), "--pathspec-from-file=")
            .and(ActsElsewhere)
            .example("git rm -r a", "removes a")
            .example("git rm --cached a", "harmless"),
        row(Writer(Moves), "git mv")
            .with(NoRun, "-n")
            .example("git mv a b", "removes a; copies a to b"),
        row(Unknown, "git checkout")
            .with(Makes(Harmless), "-b= -B=")
            .with(Makes(Rewriter), "-f --force")
            .max_operands(0)
            .and(ActsElsewhere)
            .example("git checkout -qb a", "harmless")
            .example("git checkout -b a b", "unknown a b")
            .example("git checkout -f", "unknown ."),
        row(Unknown, "git switch")
            .with(Makes(Harmless), "-c= -C= --create=")
            .with(Makes(Rewriter), "-f --force --discard-changes")
            .max_operands(0)
            .and(ActsElsewhere)
            .example("git switch -c a", "harmless"),
        row(Unknown, "git restore")
            .with(Selecting, "-s= --source=")
            .with(Makes(Lister), "-S --staged")
            .with(Makes(Unknown), "-W --worktree")
            .and(ActsElsewhere)
            .example("git restore --staged a", "harmless")
            .example("git restore -SW a", "unknown a"),
        row(Lister, "git reset")
            .with(Makes(Rewriter), "--hard --merge --keep")
            .and(NoFileOperands)
            .and(ActsElsewhere)
            .example("git reset --soft HEAD~", "harmless")
            .example("git reset --hard main", "unknown main ."),
        row(Rewriter, "git clean")
            .with(Selecting, "--force -d -x -X -q -e= --exclude=")
            .with(NoRun, "-n")
            .synonyms(&[("-f", "--force")])
            .example("git clean -fd", "unknown .")
            .example("git clean -fd a", "unknown a")
            .example("git clean -nd", "harmless; no run"),
        row(Rewriter, "git apply")
            .with(
                Makes(Harmless),
                "--check --stat --numstat --summary --cached",
            )
            .with(Makes(Rewriter), "--apply")
            .and(NoFileOperands)
            .and(ActsElsewhere)
            .example("git apply a.diff", "unknown a.diff .")
            .example("git apply --check a.diff", "harmless"),
        row(Rewriter, "git am")
            .and(NoFileOperands)
            .example("git am a", "unknown a ."),
    ]
}

fn github() -> Vec<Row> {
    let parent = |names| {
        row(Parent, names)
            .with(Neutral, "-R= --repo=")
            .and(ActsElsewhere)
    };
    // A body is text, whatever it starts with.
    let remote = |names| {
        row(Lister, names)
            .with(
                Selecting,
                "-b= --body= -t= --title= -q= --jq= --json= -R= --repo=",
            )
            .with(Input, "-F= --body-file= --notes-file= -T= --template=")
    };
    vec![
        parent("gh").example("gh -R a/b pr checkout 1", "unknown checkout 1"),
        parent("gh pr")
            .and(ChangesPullRequest)
            .example("gh pr checkout 1", "unknown checkout 1"),
        parent("gh: issue, run, repo, release, workflow, auth, gist")
            .example("gh issue download", "unknown download"),
        remote(
            "gh pr: view, list, status, diff, checks, create, edit, comment, review, ready, reopen",
        )
        .example("gh pr view 1 -b --help", "harmless"),
        remote("gh pr: merge, close")
            .with(Makes(Unknown), "-d --delete-branch")
            .example("gh pr merge --squash", "harmless")
            .example("gh pr merge -d", "unknown"),
        remote(
            "gh issue: view, list, status, create, edit, comment, close, reopen, delete, pin, lock",
        )
        .example("gh issue view 1", "harmless"),
        remote("gh run: view, list, watch, rerun, cancel").example("gh run view 1", "harmless"),
        remote("gh workflow: view, list, run, enable, disable")
            .example("gh workflow view a", "harmless"),
        remote("gh: search, label, status, auth status, repo view, repo list, repo edit")
            .example("gh search code a", "harmless"),
        remote(
            "gh: release view, release list, release edit, release delete, gist view, gist list",
        )
        .example("gh release view", "harmless"),
        row(
            Harmless,
            "gh: api, gist create, release create, release upload, secret, variable",
        )
        .example("gh api a", "harmless"),
    ]
}
