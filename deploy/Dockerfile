# From the repository's root: docker build -f deploy/Dockerfile -t tldrbot .

FROM python:3.11-slim AS build
WORKDIR /source
COPY deploy/requirements.txt ./
RUN python -m venv /opt/tldrbot && /opt/tldrbot/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY tldrbot tldrbot
RUN /opt/tldrbot/bin/pip install --no-cache-dir --no-deps . && /opt/tldrbot/bin/pip check

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --home-dir /var/lib/tldrbot --shell /usr/sbin/nologin tldrbot \
    && install -d -o tldrbot -g tldrbot -m 700 /var/lib/tldrbot
COPY --from=build /opt/tldrbot /opt/tldrbot
ENV PATH=/opt/tldrbot/bin:$PATH \
    TLDRBOT_CONFIG=/etc/tldrbot/tldrbot.yaml \
    TLDRBOT_DATABASE=/var/lib/tldrbot/tldrbot.db \
    TLDRBOT_WEB__LISTEN=0.0.0.0:8080
USER 10001:10001
WORKDIR /var/lib/tldrbot
VOLUME /var/lib/tldrbot
EXPOSE 8080
# /healthz needs no token. http.client, unlike urllib, is not sent astray by a proxy setting.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os, sys; page = http.client.HTTPConnection('127.0.0.1', int(os.environ['TLDRBOT_WEB__LISTEN'].rpartition(':')[2])); page.request('GET', '/healthz'); sys.exit(page.getresponse().status != 200)"]
ENTRYPOINT ["tldrbot"]
CMD ["run"]
