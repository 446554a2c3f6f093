"""What every call needs: errors, checks of arguments, limits, progress, signals and files."""
