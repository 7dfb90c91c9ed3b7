"""What `referee submit --to URL` talks to. docs/public-surface.md describes it."""

from __future__ import annotations

from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from referee.web.intake import take_upload
from referee.web.models import Upload
from referee.web.quotas import Quotas
from referee.web.visit import Visit


def entry(visit: Visit) -> JsonResponse:
    obstacle = Quotas(visit.contest, visit.entry, visit.ladder.desk.field).obstacle
    upload_mb = visit.ladder.plan.ladder.upload_mb
    return JsonResponse({"name": visit.entry.name, "obstacle": obstacle, "upload_mb": upload_mb})


def send(visit: Visit) -> JsonResponse:
    request = visit.request
    size = int(request.META.get("CONTENT_LENGTH") or 0)
    return _described(visit, take_upload(visit, request.GET.get("name", ""), size, request), 201)


def upload(visit: Visit, upload: int) -> JsonResponse:
    return _described(visit, get_object_or_404(visit.entry.uploads, id=upload), 200)


def _described(visit: Visit, upload: Upload, status: int) -> JsonResponse:
    facts = {key: getattr(upload, key) for key in ("id", "state", "place", "output", "verdict")}
    page = reverse("upload", args=[visit.entry.slug, upload.id])
    return JsonResponse(facts | {"page": page}, status=status)
