"""Build files that are programs: those of CMake, Meson, Gradle, sbt and Bazel. They are read, and never run."""
