"""Run these tests with build/bin/lit-test, which supplies the parameters."""
# mypy: disable-error-code="name-defined, import-not-found"

import os
import shlex
import shutil
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"])
here = Path(__file__).resolve().parent

config.name = "looplift"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests" / "lit")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]]
)
config.environment["LOOPLIFT_CACHE"] = str(build / "tests" / "cache")

for name, path in {
    "%looplift": build / "bin" / "looplift",
    "%build": build,
    "%root": here.parent.parent,
    "%same_output": here / "Inputs" / "same-output",
}.items():
    config.substitutions.append((name, shlex.quote(str(path))))

for program in ("gfortran", "mold", "mpicc"):
    if shutil.which(program):
        config.available_features.add(program)
if Path("/usr/lib/python3/dist-packages/numpy").exists():
    config.available_features.add("numpy")
if shutil.which("nvcc") and (build / "lib" / "liblooplift_cuda.a").exists():
    config.available_features.add("nvcc")
if (Path(lit_config.params["llvm_tools"]).parent / "lib" / "libc++.so").exists():
    config.available_features.add("libc++")
