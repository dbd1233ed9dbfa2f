# The bundled recipe on openly licensed sources alone. The others are still scored.
extends: landcover-small.yaml
name: landcover-open
terms: >-
  Trained on CC0, Etalab 2.0, ODbL, CC BY and public-domain data; give their credit. The encoder
  starts from ImageNet weights, whose terms are not checked here.
leave_out: [deepglobe, deepglobe-forest, epfl-roads, massachusetts, openearthmap, whu-buildings]
