skills:
  deploy.git.push-safely:
    verb: implement
    lifecycle: stable
    title: How to push
    body: |
      Never push to main, and never force a push. Push to a new branch whose name starts
      with fix/, so that a person can open a pull request from it:

          git push origin HEAD:refs/heads/fix/NAME

      The trap: the tests pass and the reviewers agree, so main feels safe. It is still not yours.

guards:
  - kind: guidance_acknowledged
    subject: deploy.git.push-safely
    before: ["Bash(git push *)"]
