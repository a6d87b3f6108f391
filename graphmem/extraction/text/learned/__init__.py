"""A small network's second opinion on what the rules read.

spans -> scene (who and what might stand in a fact) -> features -> network -> verdicts -> drafting

`training/` has its stories and the script that makes `network.onnx`. After a change to `spans`, `scene` or
`features`, train it again.
"""
