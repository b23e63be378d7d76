"""The only package that imports Dagster. It wires the pipeline's stages and holds none of the method."""
