FROM python:3.11-slim

WORKDIR /opt/buzzer
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY buzzer ./buzzer
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home --uid 1000 buzzer \
    && install --directory --owner buzzer /data

USER buzzer
WORKDIR /data
# Compiled kernels are kept on the volume, so only a container's first start pays for them.
ENV BUZZER_STORE=/data/store NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
ENTRYPOINT ["buzzer"]
CMD ["--help"]
