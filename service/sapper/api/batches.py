"""The routes for batches."""

from fastapi import APIRouter

router = APIRouter()
