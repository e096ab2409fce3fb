"""What the XML formats share.

An edition is read by `tree`, which lays its wording out as one string, and `wording`, which
tidies that string and keeps the way back. `tags` reads spans from elements, and `placement`
finds where new ones go. A `Dialect` holds all that differs between TEI and CEI.
"""
