"""The Chinese edition: catalogues of translations, and the pages that are made with them."""
