"""The user's own `*-opt`, run in a child process."""
