"""Where a review stands, and what each member should do next."""
