Resources:
  ServiceRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: [ecs.amazonaws.com, ecs-tasks.amazonaws.com]}}]
      Policies:
        - PolicyName: service
          PolicyDocument:
            Statement: [{Effect: Allow, Action: [ec2:CreateNetworkInterface, elasticloadbalancing:RegisterTargets], Resource: "*"}]
