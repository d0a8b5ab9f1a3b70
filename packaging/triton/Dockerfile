# Triton with Dragoman's backend. This file has never been built. From the top of the checkout:
#   docker build --file packaging/triton/Dockerfile --tag dragoman-triton .
ARG TRITON=nvcr.io/nvidia/tritonserver:25.01-py3

# It is built on the same image, so that it links with that system's libraries.
FROM ${TRITON} AS build
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
COPY . /source
RUN root=/source && source /source/scripts/setup.sh && install_packages dpkg-dev \
    && cmake -S /source -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release -DDRAGOMAN_GUI=OFF \
    && cmake --build /build \
    && for part in main triton cuda; do cmake --install /build --strip --prefix /stage/usr --component "$part"; done \
    && cd /stage && mkdir debian && touch debian/control \
    && dpkg-shlibdeps -O --ignore-missing-info usr/bin/* usr/lib/dragoman/libtriton_dragoman.so \
        | sed 's/^shlibs:Depends=//' >/depends

FROM ${TRITON}
COPY --from=build /depends /tmp/depends
RUN apt-get update && apt-get satisfy --yes --no-install-recommends "$(cat /tmp/depends), libcurl4, libdnnl3" \
    && rm -r /var/lib/apt/lists/* /tmp/depends
COPY --from=build /stage/usr /usr
RUN ln -s /usr/lib/dragoman /opt/tritonserver/backends/dragoman && install -d -m 1777 /var/cache/dragoman
# Prepared weights go there, so the repository can be read-only.
ENV DRAGOMAN_HOME=/var/cache/dragoman
CMD ["tritonserver", "--model-repository=/models"]
