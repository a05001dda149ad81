"""From the bytes of a page to its prose, or to the reason that it is no article."""
