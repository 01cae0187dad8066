# Build from the repository's root: docker build -f infra/cluster/Dockerfile -t dixit-host .
FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE infra/setup/requirements.txt ./
COPY infra/setup/hatch_build.py infra/setup/
COPY schemas schemas
COPY services services
RUN python -m venv /opt/dixit && /opt/dixit/bin/pip install --no-cache-dir -c requirements.txt '.[bots]'

FROM python:3.12-slim
RUN useradd --create-home dixit
COPY --from=build /opt/dixit /opt/dixit
ENV PATH=/opt/dixit/bin:$PATH
USER dixit
EXPOSE 8000
ENTRYPOINT ["dixit-host"]
