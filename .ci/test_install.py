"""Each way to depend on tensorlaws, from outside the checkout."""

import os
import shutil
import sys
from pathlib import Path

from support import ROOT, ScratchTest

BUILD = ROOT / "build/default"
ORACLE_ONLY = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("rapidcheck", "GTest", "hwy")]
ORACLE_MAIN = """#include <tensorlaws/reference.hpp>
int main() { return tensorlaws::reference::logical_numel({2, 3}) == 6 ? 0 : 1; }
"""


class Downstream(ScratchTest):
    def succeed(self, *command, **env):
        result = self.run_command(*map(str, command), CMAKE_CXX_COMPILER_LAUNCHER="ccache", **env)
        self.assertEqual(result.returncode, 0, result.stdout[-5000:] + result.stderr[-5000:])
        return result.stdout

    def build(self, source, *options):
        self.succeed("cmake", "-S", source, "-B", f"{source}/out", "-GNinja", *options)
        self.succeed("cmake", "--build", f"{source}/out", "--parallel", os.cpu_count())

    def project(self, name, body):
        Path(name).mkdir()
        Path(name, "main.cpp").write_text(ORACLE_MAIN)
        heading = "cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\n"
        main = "add_executable(main main.cpp)\ntarget_link_libraries(main tensorlaws::reference)\n"
        Path(name, "CMakeLists.txt").write_text(f"{heading}{body}\n{main}")

    def check_tool(self, tool):
        self.assertIn(" 0 failed", self.succeed(tool, "check", "--cases", "20"))
        numpy = ("--python", "numpy", "--interpreter", sys.executable, "--law", "permute")
        self.assertRegex(self.succeed(tool, "check", *numpy, "--cases", "200"), r"[1-9]\d* known")


class Install(Downstream):
    def test_a_moved_install_serves_the_tool_and_every_example(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "first")
        prefix = Path("first").rename("moved here").resolve()
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(ROOT), file.read_text(), file)
        self.check_tool(prefix / "bin/tensorlaws")
        shutil.copytree(ROOT / "examples", "examples")
        shutil.copytree(ROOT / "sdk/cpp/tests/installed", "examples/installed")
        for example in ("oracle", "adapter", "kernel", "installed"):
            with self.subTest(example):
                self.build(f"examples/{example}", f"-DCMAKE_PREFIX_PATH={prefix}")
                self.succeed(
                    "ctest",
                    "--test-dir",
                    f"examples/{example}/out",
                    "--no-tests=error",
                    "--output-on-failure",
                )
        adapter = "examples/python/list_adapter.py:ListAdapter"
        self.succeed(
            prefix / "bin/tensorlaws",
            "check",
            "--python",
            adapter,
            "--cases",
            "200",
            "--max-cells",
            "2000",
        )

    def test_the_oracle_alone_needs_no_test_library(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "prefix")
        options = [f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}", *ORACLE_ONLY]
        self.project("oracle", "find_package(tensorlaws REQUIRED)")
        self.build("oracle", *options)
        self.succeed("oracle/out/main")
        self.project("more", "find_package(tensorlaws REQUIRED COMPONENTS impl)")
        self.assertIn(
            "libhwy-dev", self.run_command("cmake", "-S", "more", "-B", "more/out", *options).stderr
        )

    def test_googletest_is_imported_only_when_it_is_asked_for(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "prefix")
        for component, is_imported in [("reference", 0), ("generators", 0), ("gtest", 1)]:
            body = f"find_package(tensorlaws REQUIRED COMPONENTS {component})\n"
            self.project(
                component, body + "if(TARGET GTest::gtest)\nmessage(STATUS has-it)\nendif()"
            )
            prefix = f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}"
            output = self.succeed("cmake", "-S", component, "-B", f"{component}/out", prefix)
            self.assertEqual(output.count("has-it"), is_imported, component)

    def test_the_debian_package_runs_and_names_what_it_needs(self):
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
        (package,) = Path().glob("*.deb")
        depends = self.succeed("dpkg-deb", "--field", package, "Depends")
        for name in ("libc6", "libhwy1", "libboost-dev", "librapidcheck-dev"):
            self.assertIn(name, depends)
        self.succeed("apt-get", "install", "--simulate", package.resolve())
        self.succeed("dpkg-deb", "--extract", package, "root")
        self.check_tool("root/usr/bin/tensorlaws")


class InsideAnotherBuild(Downstream):
    """It builds the whole project again, so only the full tier runs it."""

    def test_fetch_content_gives_the_targets_and_leaves_the_parent_alone(self):
        commit = self.succeed("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        body = f"""
            function(settings out)
              get_directory_property(options COMPILE_OPTIONS)
              set(${{out}} "${{CMAKE_BUILD_TYPE}};${{CMAKE_CXX_FLAGS}};${{CMAKE_CXX_STANDARD}}"
                           "${{BUILD_TESTING}};${{options}}" PARENT_SCOPE)
            endfunction()
            settings(before)
            include(FetchContent)
            FetchContent_Declare(tensorlaws GIT_REPOSITORY "file://{ROOT}" GIT_TAG {commit})
            FetchContent_MakeAvailable(tensorlaws)
            settings(after)
            if(NOT before STREQUAL after OR TARGET function_laws)
              message(FATAL_ERROR "tensorlaws changed its parent, or brought its tests")
            endif()
            if(TARGET tensorlaws::gtest)
              find_package(GTest REQUIRED)
              add_executable(adapter_test
                             "${{tensorlaws_SOURCE_DIR}}/examples/adapter/adapter_test.cpp")
              target_link_libraries(adapter_test tensorlaws::gtest GTest::gtest_main)
            endif()
        """
        self.project("user", body)
        self.build("user", *ORACLE_ONLY)
        self.succeed("user/out/main")
        self.build("user", *(option.replace("=ON", "=OFF") for option in ORACLE_ONLY))
        self.assertIn("[  PASSED  ]", self.succeed("user/out/adapter_test", TENSORLAWS_CASES="100"))
