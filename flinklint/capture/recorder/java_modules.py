"""Flink 1.17 predates Java's closed modules. Later releases open them in their configuration."""

OPEN_MODULES = " ".join(
    f"--add-opens=java.base/java.{package}=ALL-UNNAMED"
    for package in ("lang", "net", "io", "nio", "time", "util", "util.concurrent.atomic")
)
