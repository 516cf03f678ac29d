"""Everything that a person sees: the commands, the screen and the lessons."""
