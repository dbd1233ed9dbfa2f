# The same on low-resolution RSVQA, which the paper does not use. Point `data` at the folder that
# holds Images_LR and the LR_split files.
extends: rsvqa-hr.yaml
name: rsvqa-lr
data: ../data/RSVQA-LR
schedule:
  steps: 125000  # 35 epochs of about 57,000 questions.
answers:
  name: RSVQA-LR
  image_px: 256
