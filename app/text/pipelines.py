"""Every text pipeline that a bundle can name."""

from app.text.en_v1 import EN_V1

PIPELINES = {pipeline.name: pipeline for pipeline in (EN_V1,)}
