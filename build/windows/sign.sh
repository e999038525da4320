#!/usr/bin/env bash
# Signs Windows programs in place, if WINDOWS_CERTIFICATE is the absolute path of a PKCS #12 file.
# WINDOWS_CERTIFICATE_PASSWORD opens that, and WINDOWS_TIMESTAMP_URL is its issuer's RFC 3161 server.
set -euo pipefail
[[ -n ${WINDOWS_CERTIFICATE:-} ]] || exit 0

for file; do
	osslsigncode sign -pkcs12 "$WINDOWS_CERTIFICATE" -readpass <(printf %s "${WINDOWS_CERTIFICATE_PASSWORD:-}") -h sha256 -n Cairn \
		${WINDOWS_TIMESTAMP_URL:+-ts "$WINDOWS_TIMESTAMP_URL"} -in "$file" -out "$file.signed"
	mv "$file.signed" "$file"
done
