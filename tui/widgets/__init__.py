"""Textual widgets. They only draw."""
