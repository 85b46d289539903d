# shellcheck shell=bash disable=SC2034
# A recipe for termux-packages: copy this folder to packages/sluice, and set SLUICE_GIT_URL to the source.
TERMUX_PKG_HOMEPAGE=${SLUICE_GIT_URL:?}
TERMUX_PKG_DESCRIPTION="An OpenCL GPU miner"
TERMUX_PKG_LICENSE=MIT
TERMUX_PKG_MAINTAINER=@termux
TERMUX_PKG_VERSION=0.3.0
TERMUX_PKG_SRCURL=git+$SLUICE_GIT_URL
TERMUX_PKG_GIT_BRANCH=main
TERMUX_PKG_DEPENDS="fmt, libc++, libcurl, libmicrohttpd, libuv, openssl"
TERMUX_PKG_BUILD_DEPENDS="cli11, libspdlog, opencl-headers, rapidjson"
TERMUX_PKG_SUGGESTS="opencl-vendor-driver, termux-api"
