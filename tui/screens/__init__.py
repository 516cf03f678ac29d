"""The screens and their dialogs. They turn keys into calls, and hold no state of a run."""
