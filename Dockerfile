FROM python:3.12-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]" \
    && useradd --system --uid 10005 tightfive \
    && install -d -o tightfive -m 700 /data

USER tightfive
ENV TIGHTFIVE_HOME=/data HF_HOME=/data/hub
VOLUME /data
ENTRYPOINT ["tightfive"]
CMD ["run"]
