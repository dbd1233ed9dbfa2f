"""Any timm backbone as a feature pyramid."""

from collections.abc import Sequence
from typing import Any

import timm
from torch import Tensor, nn

from askearth.errors import ConfigError


class Encoder(nn.Module):
    """The backbone's last feature map at each of `strides`, channels first."""

    def __init__(
        self, name: str, strides: Sequence[int], *, bands: int = 3, pretrained: bool
    ) -> None:
        super().__init__()
        # Swin fixes its input size unless told otherwise.
        options: dict[str, Any] = {"strict_img_size": False} if name.startswith("swin") else {}
        try:
            self.backbone = timm.create_model(
                name, pretrained=pretrained, features_only=True, in_chans=bands, **options
            )
        except (RuntimeError, OSError) as cause:
            raise ConfigError(
                f"The encoder {name!r} cannot be loaded: {cause}. Give a timm model name, "
                "and set network.pretrained to false if its weights cannot be downloaded."
            ) from cause
        info = self.backbone.feature_info
        level_of = {stride: level for level, stride in enumerate(info.reduction())}  # type: ignore[union-attr,operator]
        if missing := [stride for stride in strides if stride not in level_of]:
            raise ConfigError(
                f"The encoder {name!r} has no features at stride {missing[0]}, only at "
                f"{sorted(level_of)}. Choose another encoder or a larger output stride."
            )
        self.levels = [level_of[stride] for stride in strides]
        self.channels: list[int] = [info.channels()[level] for level in self.levels]  # type: ignore[union-attr,operator]
        self.channels_last = getattr(self.backbone, "output_fmt", None) == "NHWC"

    def forward(self, image: Tensor) -> list[Tensor]:
        features = self.backbone(image)
        chosen = [features[level] for level in self.levels]
        return [f.permute(0, 3, 1, 2) for f in chosen] if self.channels_last else chosen
