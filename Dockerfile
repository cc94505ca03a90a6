FROM python:3.11-slim-bookworm AS build-cpu
# pycld2 is compiled where it has no wheel, as on ARM.
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY training training
COPY models models
RUN python -m venv /opt/samestory \
    && /opt/samestory/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

# torch's wheels bring their own CUDA libraries, so the GPU image needs only the host's driver.
FROM build-cpu AS build-gpu
RUN /opt/samestory/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres,torch]"

FROM python:3.11-slim-bookworm AS runtime
RUN useradd --uid 10001 --create-home samestory \
    && install -d -o samestory -g samestory /cache /data
ENV PATH=/opt/samestory/bin:$PATH \
    HF_HOME=/cache \
    XDG_DATA_HOME=/data \
    SAMESTORY_HOST=0.0.0.0
USER 10001
WORKDIR /home/samestory
EXPOSE 8000
# The first start downloads the encoder, hence the long start period.
HEALTHCHECK --interval=15s --timeout=5s --start-period=180s CMD ["python", "-c", \
    "import http.client as h, os; p = os.getenv('SAMESTORY_PORT', ''); c = h.HTTPConnection('127.0.0.1', int(p) if p.isdigit() else 8000); c.request('GET', '/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["samestory"]
CMD ["serve"]

FROM runtime AS gpu
COPY --from=build-gpu /opt/samestory /opt/samestory
# Not `auto`: a missing GPU should stop the start, not slow the service down unnoticed.
ENV SAMESTORY_DEVICE=cuda

FROM runtime AS cpu
COPY --from=build-cpu /opt/samestory /opt/samestory
