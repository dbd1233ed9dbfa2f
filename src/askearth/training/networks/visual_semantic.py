"""The change paper's visual-semantic model (section 2.5): an encoder and a regression head."""

from torch import Tensor, nn

from askearth.training.networks.unet import ChangeNetwork, UNetSettings


class VisualSemanticNetwork(nn.Module):
    """The bands of two 8-bit dates, stacked, to one vector in a space of words."""

    _HIDDEN = 512

    def __init__(self, settings: UNetSettings, dimensions: int, bands: int = 3) -> None:
        super().__init__()
        change = ChangeNetwork(settings, 1, bands)
        self.normalise, self.encoder = change.normalise, change.unet.encoder
        channels = self.encoder.out_channels[-1]
        self.head = nn.Sequential(
            nn.BatchNorm1d(channels),
            nn.Dropout(0.1),
            nn.Linear(channels, self._HIDDEN),
            nn.ReLU(),
            nn.BatchNorm1d(self._HIDDEN),
            nn.Dropout(0.2),
            nn.Linear(self._HIDDEN, dimensions),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.encoder(self.normalise(pixels))[-1].amax((2, 3)))
