"""Hypothesis strategies for text of the kinds that trip segmenters."""

from hypothesis import strategies as st

FRAGMENTS = [
    *"un re bak Moz KYT lar ing ed ness İ ẞ ς é व ् ये ों 각 ᄀ ᅡ ك 3 3,14 a.b@c.org http:// .".split(),  # noqa: SIM905
    *"-'’:|\\@ \t\r\n\0\u0301\u0344\u0958\u00ad\u200c\u200d\ufeff\ud800\udc80\x85\u2028",
    *["@@", "@@ ", "👨‍👩‍👧", "[PAD]", "<unk>"],
]

tokens = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=7).map("".join)
