FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 1861 --home-dir /data risorgimento \
    && install -d -o risorgimento -m 700 /data
COPY --from=build /usr/local/bin/risorgimento /usr/local/bin/
USER risorgimento
WORKDIR /data
# The settings and the database go in /data/risorgimento.
ENV XDG_CONFIG_HOME=/data XDG_DATA_HOME=/data
VOLUME /data
# The board, if the settings have [web] with listen = "0.0.0.0:8186".
EXPOSE 8186
# A failed check exits 2, which Docker reserves.
HEALTHCHECK --interval=1m --start-period=30s CMD risorgimento doctor --health || exit 1
ENTRYPOINT ["risorgimento"]
CMD ["serve"]
