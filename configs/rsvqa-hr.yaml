# EarthVQANet without masks on high-resolution RSVQA (the paper's section 6.2). Point `data` at the
# folder that holds Data and the USGS_split files.
task: answers
name: rsvqa-hr
terms: CC BY, like its data.
data: ../data/RSVQA-HR
schedule:
  steps: 1435000  # 35 epochs of the paper's 61.5% of 1,066,316 questions.
  batch_size: 16
  learning_rate: 0.00001
  weight_decay: 0  # Adam, at a constant rate.
  decay_power: 0
  workers: 4

answers:
  name: RSVQA-HR
  publisher: Lobry et al.
  terms: CC BY
  image_px: 512
  augmentation: {scales: [1.0], rotate: half, colour: 0}
