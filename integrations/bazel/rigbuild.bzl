"""Exports characters and props with rigbuild."""

def _assignment(name, value):
    # JSON is HCL, except that HCL sees templates in strings.
    return name + "=" + json.encode(value).replace("${", "$${").replace("%{", "%%{")

def _export(ctx):
    args = ctx.actions.args()
    args.add_all(["export", ctx.file.src, "-o", ctx.outputs.out])

    # Bazel has its own cache, and lays out the declared inputs as links.
    args.add_all(["--no-cache", "--root", ".", "--follow-links"])
    if ctx.files.clip_files:
        args.add("--set", _assignment("clip_files", [file.path for file in ctx.files.clip_files]))
    args.add_all(ctx.attr.assignments, before_each = "--set")
    ctx.actions.run(
        executable = ctx.executable.rigbuild,
        arguments = [args],
        inputs = [ctx.file.src] + ctx.files.clip_files + ctx.files.data,
        outputs = [ctx.outputs.out],
        mnemonic = "RigbuildExport",
        progress_message = "Exporting " + ctx.outputs.out.short_path,
    )

_rigbuild_export = rule(
    implementation = _export,
    attrs = {
        "src": attr.label(mandatory = True, allow_single_file = True),
        "out": attr.output(mandatory = True),
        "clip_files": attr.label_list(allow_files = True),
        "data": attr.label_list(allow_files = True),
        "assignments": attr.string_list(),
        "rigbuild": attr.label(default = "@rigbuild//:rigbuild", executable = True, allow_single_file = True, cfg = "exec"),
    },
)

def rigbuild_export(name, src, out = None, settings = {}, **kwargs):
    """Exports one source.

    Args:
      name: The target's name.
      src: The source.
      out: A .x42 or .glb; NAME.x42 by default.
      settings: Attributes of scene and export_settings, such as {"units": "m"}.
      **kwargs: clip_files; data, the files that the sources refer to; and rigbuild, the program.
    """
    _rigbuild_export(
        name = name,
        src = src,
        out = out or name + ".x42",
        assignments = [_assignment(key, value) for key, value in settings.items()],
        **kwargs
    )

def _installed_rigbuild(ctx):
    program = ctx.which("rigbuild") or ctx.which("rigbuild.exe")
    if not program:
        fail("rigbuild is not on PATH")
    ctx.symlink(program, "bin/" + program.basename)
    ctx.file("BUILD", 'alias(name = "rigbuild", actual = "bin/%s", visibility = ["//visibility:public"])' % program.basename)

installed_rigbuild = repository_rule(
    implementation = _installed_rigbuild,
    doc = "Makes a repository of the rigbuild on PATH.",
    environ = ["PATH"],
    local = True,
)
