# EarthVQANet's segmentation network on LoveDA. Point `data` at the folder that holds Train and Val.
extends: landcover-paper.yaml
name: loveda
terms: CC BY-NC-SA, like its data.
data: ../data/LoveDA
classes: [background, building, road, water, barren, forest, agriculture]
sources:
  - {path: ., name: LoveDA, publisher: "RSIDEA, Wuhan University", terms: CC BY-NC-SA}
