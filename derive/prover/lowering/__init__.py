"""From typed terms to the normal form, with the conditions under which they are defined."""
