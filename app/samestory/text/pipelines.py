"""Every text pipeline that a bundle can name."""

from samestory.text.en_v1 import EN_V1
from samestory.text.en_v2 import EN_V2
from samestory.text.world_v1 import WORLD_V1

PIPELINES = {pipeline.name: pipeline for pipeline in (EN_V1, EN_V2, WORLD_V1)}
