"""Compile the kernels of signatures.txt into src/farfield/_kernels/linux_x86_64.abi3.so.

python training/kernels/build.py

Run it on such a machine after any change to a kernel. It needs GCC 12 and Python's headers. The
library holds Numba's machine code for each kernel, and calling.c. It needs neither Numba nor LLVM
to run, and uses only Python's stable ABI. build/kernels keeps the code of unchanged kernels.

The same source and tools give the same bytes. The library's `__doc__` names the tools.
"""

import hashlib
import os
import re
import subprocess
import sysconfig
from collections import defaultdict
from importlib import import_module
from pathlib import Path

# The code has only the instructions of the first. Its loops are arranged as for the second, which
# makes the gradient a sixth faster than LLVM's plain choice.
PROCESSOR, TUNING = "x86-64-v3", "znver3"
# Numba reads these when it is imported.
os.environ |= {"NUMBA_CPU_NAME": TUNING, "NUMBA_CPU_FEATURES": "", "FARFIELD_COMPILE": "1"}

import llvmlite  # noqa: E402
import llvmlite.binding as llvm  # noqa: E402
import numba  # noqa: E402
import numpy as np  # noqa: E402
from numba import types  # noqa: E402

from farfield._kernels import compiling, jit  # noqa: E402

HERE = Path(__file__).parent
LIBRARY = Path(jit.__file__).with_name("linux_x86_64.abi3.so")
KEPT = HERE.parents[1] / "build" / "kernels"
# The results that calling.c can pack.
RESULTS = {"none": "", "bool": "?", "int64": "l", "float64": "d", "UniTuple(int64 x 2)": "(ll)"}


def parse(tokens, names):
    """Numba's types up to the next closing bracket. `names` holds the named tuples."""
    for token in tokens:
        if token == ")":
            return
        if token.endswith("("):
            items = tuple(parse(tokens, names))
            yield types.BaseTuple.from_types(items, names.get(token[:-1]))
        elif len(token) == 1:
            yield numba.from_dtype(np.dtype(token))
        else:
            element = numba.from_dtype(np.dtype(token[0]))
            yield types.Array(element, int(token[1]), "C", readonly=token.endswith("r"))


def words(kind):
    """For each word of a flattened argument, whether it is a long (l) or a double (d)."""
    if isinstance(kind, types.BaseTuple):
        return "".join(map(words, kind))
    if isinstance(kind, types.Array):
        return "l" * (5 + 2 * kind.ndim)
    return "d" if kind == types.float64 else "l"


def machine_code(function, arguments, symbol):
    """An object file whose only symbol is the kernel, and the type of its result."""
    dispatcher = compiling.step(jit.resolved(function))
    dispatcher.compile(arguments)
    compiled = dispatcher.overloads[arguments]
    text = dispatcher.inspect_llvm(arguments)
    assert '"target-' not in text, "a function asks for a processor of its own"
    module = llvm.parse_assembly(text)
    for value in (*module.functions, *module.global_variables):
        if value.name == compiled.fndesc.llvm_func_name:
            value.name, value.linkage = symbol, "external"
        elif not value.is_declaration and not value.name.startswith("llvm."):
            value.linkage = "internal"
    target = llvm.Target.from_default_triple()
    machine = target.create_target_machine(PROCESSOR, opt=3, reloc="pic", codemodel="small")
    return machine.emit_object(module), RESULTS[str(compiled.signature.return_type)]


def entry(function, written):
    """Compile one signature, unless that is kept. Returns its object file and two pieces of C."""
    tokens = re.findall(r"\w*\(|\)|[\w?]+", written)
    arguments = tuple(parse(iter(tokens), function.__globals__))
    key = repr((jit.version_of(function), written, PROCESSOR, TUNING, numba.__version__))
    symbol = f"{function.__name__}_{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    code, result = KEPT / f"{symbol}.o", KEPT / f"{symbol}.result"
    if not result.exists():
        print("compiling", function.__name__, flush=True)
        data, returned = machine_code(function, arguments, symbol)
        code.write_bytes(data)
        result.write_text(returned)
    flat = "".join(map(words, arguments))
    kinds = "".join(", double" if word == "d" else ", long" for word in flat)
    values = "".join(f", a[{n}].{word}" for n, word in enumerate(flat))
    definition = f"""
        _Static_assert({len(flat)} <= MOST_WORDS, "too many arguments");
        int {symbol}(Word *, void **{kinds});
        static int enter_{symbol}(const Word *a, Word *result) {{
            void *error;
            return {symbol}(result, &error{values});
        }}"""
    bare = "".join("(" if token.endswith("(") else token for token in tokens)
    return code, definition, f'{{"{bare}", "{result.read_text()}", enter_{symbol}}},'


def tools():
    gcc = subprocess.check_output(["gcc", "-dumpfullversion"], text=True).strip()
    versions = (f"{each.__name__} {each.__version__}" for each in (numba, llvmlite, np))
    return f"Built with Python {sysconfig.get_python_version()}, {', '.join(versions)}, GCC {gcc}."


def main():
    KEPT.mkdir(parents=True, exist_ok=True)
    entries = defaultdict(list)
    listed = (HERE / "signatures.txt").read_text()
    for module, name, written in re.findall(r"^(\w+)\.(\w+) (.*)", listed, re.M):
        function = getattr(import_module(f"farfield._kernels.{module}"), name).__wrapped__
        entries[f"{jit.version_of(function)}-{name}"].append(entry(function, written))
    source, table, objects = (HERE / "calling.c").read_text(), "", []
    for number, (name, own) in enumerate(entries.items()):
        codes, definitions, signatures = zip(*own, strict=True)
        objects += codes
        source += f"""{"".join(definitions)}
            static PyObject *call_{number}(PyObject *_, PyObject *const *values, Py_ssize_t n) {{
                static const Signature signatures[] = {{{"".join(signatures)} {{0}}}};
                return call(signatures, values, n);
            }}"""
        table += f'{{"{name}", (PyCFunction)call_{number}, METH_FASTCALL}},\n'
    (KEPT / "library.c").write_text(f"{source}\nPyMethodDef kernels[] = {{\n{table}{{0}}}};\n")
    (KEPT / "exports").write_text("{ global: PyInit_*; local: *; };")
    # Linked to no C library, it takes memset and exp from whichever one Python has.
    command = ["gcc", "-O2", "-Wall", "-fPIC", "-shared", "-nostdlib", "-s", KEPT / "library.c"]
    command += [f'-DTOOLS="{tools()}"']
    command += [f"-I{sysconfig.get_path('include')}", f"-I{np.get_include()}", *objects, "-lgcc"]
    command += [f"-Wl,--version-script={KEPT / 'exports'},-z,noexecstack", "-o", LIBRARY]
    subprocess.run(command, check=True)
    # This fails if a kernel calls one of Numba's own C functions, as `reshape` does.
    import_module("farfield._kernels.linux_x86_64")


if __name__ == "__main__":
    main()
